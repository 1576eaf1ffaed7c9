#!/bin/bash
# Unpacks Bochs 3, Linux and a boot loader from Debian 13 into a directory, for run.sh. Older Bochs
# has no bfloat16. It runs on Debian 12 or later, with that system's mirror, and installs nothing.
set -euo pipefail

root=$(realpath -m "${1:?usage: fetch.sh DIRECTORY}")
[[ -e $root/complete ]] && exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | tail -n 1)
echo "deb [arch=amd64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
mkdir -p lists/partial archives/partial "$root"
touch status
apt=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$work/lists"
	-o "Dir::State::Status=$work/status" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
apt-get "${apt[@]}" update
apt-get "${apt[@]}" install --download-only --no-install-recommends bochs bochs-term bochsbios vgabios
linux=$(apt-cache "${apt[@]:1}" depends linux-image-cloud-amd64 | awk '/Depends/ {print $2}')
apt-get "${apt[@]}" download "$linux" isolinux syslinux-common

for package in ./*.deb archives/*.deb; do
	dpkg-deb -x "$package" "$root"
done
touch "$root/complete"
