package numeral

import "testing"

func TestFloatRounds(t *testing.T) {
	for cell, want := range map[string]bool{
		"0": false, "-9.50": false, "1200": false, "Inf": false, "n/a": false, "0.30000000000000004": false,
		"0.10000000000000001": false, "1.000000000000000056e-01": false, // a float, printed at length
		"772106243843769.18": true, "9007199254740993": true, "1e-400": true,
	} {
		if FloatRounds(cell, 64) != want {
			t.Errorf("%s: want %v", cell, want)
		}
	}
}
