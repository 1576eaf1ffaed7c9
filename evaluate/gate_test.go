package evaluate_test

import (
	"testing"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/fault"
)

func TestGate(t *testing.T) {
	result := &evaluate.SyntheticResult{
		Scores:    evaluate.Scores{Shape: new(0.9), DetectorAUC: new(0.75)},
		Reference: evaluate.Scores{Shape: new(0.99)},
		Reasons:   map[string]string{"dcr_share": "needs a holdout"},
	}
	for condition, want := range map[string]string{
		"detector_auc > 0.8":                    "",
		"shape > 1 or abs(shape - 1) > 0.5":     "",
		"detector_auc > 0.7":                    "failed on detector_auc > 0.7 (detector_auc is 0.75)",
		"shape < reference.shape - 0.05":        "(reference.shape is 0.99, shape is 0.9)",
		"dcr_share > 0.6":                       "dcr_share is null: needs a holdout",
		"shape < 0 && (dcr_share ?? 0) > 0.6":   "dcr_share is null",
		"detector_auc < reference.detector_auc": "reference.detector_auc is null",
	} {
		err := must(evaluate.NewGate[*evaluate.SyntheticResult](condition)).Check(result)
		if want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Errorf("%s: %v", condition, err)
		}
	}
}

func TestABadConditionIsAUsageError(t *testing.T) {
	for _, condition := range []string{"", "shape", "shape >", "shap > 1", "mae > 1", "reference.shap > 1", `shape > "high"`, "false", `$env["dcr_share"] > 1 && shape > 0`} {
		if _, err := evaluate.NewGate[*evaluate.SyntheticResult](condition); !fault.IsUsage(err) {
			t.Errorf("%q gave %v", condition, err)
		}
	}
}
