#!/bin/bash
# Runs a static Linux test binary on an emulated CPU with AVX-512 and bfloat16, as the first process
# of a real kernel. IMPUGEN_EMULATOR is the directory that fetch.sh filled.
#
#   IMPUGEN_KERNEL=avx512bf16 CGO_ENABLED=0 go test -exec "$PWD/emulator/run.sh"
set -euo pipefail

root=$(realpath "${IMPUGEN_EMULATOR:?must name the directory that emulator/fetch.sh filled}")
libraries=$root/usr/lib/x86_64-linux-gnu
limit=900 # seconds, to end a hang: an idle machine needs under two minutes
work=$(mktemp -d)
trap 'kill -KILL $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT

mkdir "$work/disc"
cp "$1" "$work/init"
cp "$root"/boot/vmlinuz-* "$work/disc/linux"
shift
cd "$work"
cp "$root"/usr/lib/{ISOLINUX/isolinux.bin,syslinux/modules/bios/ldlinux.c32} disc
echo init | cpio --quiet -o -H newc >disc/initrd

# Linux turns AVX off if the sizes of saved state disagree, so it is kept from the features whose
# sizes Bochs misreports; ACPI makes Bochs abort. The log file that go test asks for has no place here.
arguments=$(printf '%s\n' "$@" | { grep -v testlogfile || true; } | tr '\n' ' ')
cat >disc/isolinux.cfg <<END
default tests
label tests
kernel linux
append initrd=initrd console=ttyS0,115200 quiet acpi=off mitigations=off cryptomgr.notests \
clearcpuid=xsaves,xsavec,pku,fsrm IMPUGEN_KERNEL=$IMPUGEN_KERNEL IMPUGEN_EMULATED=1 -- $arguments
END
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >bochsrc <<END
cpu: model=sapphire_rapids, ips=200000000, reset_on_triple_fault=0
megs: 256
romimage: file=$root/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=$root/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
display_library: term
speaker: enabled=0
sound: driver=dummy
log: log
END
TERM=dumb LTDL_LIBRARY_PATH=$libraries/bochs/plugins "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" \
	"$root/usr/bin/bochs-bin" -q -f bochsrc </dev/null >screen 2>&1 &

# Linux panics when its first process ends, and prints that process's exit status.
until grep -qsE 'Kernel panic.*exitcode=0x[0-9a-f]{8}' console; do
	if ((SECONDS > limit)) || [[ -z $(jobs -pr) ]]; then
		tail -n 20 screen log console
		exit 1
	fi
	sleep 1
done
sed -E 's/\[ *[0-9]+\.[0-9]+\].*//; /^\s*$/d' console
grep -q 'exitcode=0x00000000' console
