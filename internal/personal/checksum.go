package personal

// luhnSum is 0 for a valid card number: the sum of its digits, with every second
// one from the right doubled and its own digits added, modulo 10.
func luhnSum(digits string) (sum int) {
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = 2*digit%10 + 2*digit/10
		}
		sum += digit
	}
	return sum % 10
}

// ibanRemainder is 1 for a valid IBAN: the number that it spells with its first
// four characters moved to the end, and A to Z as 10 to 35, modulo 97.
func ibanRemainder(iban string) (remainder int) {
	for _, c := range iban[4:] + iban[:4] {
		switch {
		case c >= '0' && c <= '9':
			remainder = (10*remainder + int(c-'0')) % 97
		case c >= 'A' && c <= 'Z':
			remainder = (100*remainder + int(c-'A') + 10) % 97
		}
	}
	return remainder
}
