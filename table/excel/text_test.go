package excel

import (
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func TestTextThatLooksEscapedComesBack(t *testing.T) {
	for _, text := range []string{"_x000D_", "Order_x0020_Date", "_x005F_", "_x000D__x000A_", "_x00e9_<", "a\r\nb", "_x12_"} {
		data, err := through(&table.Table{Columns: []table.Column{{Name: "n"}, {Name: text}}, Rows: [][]string{{"1", text}, {"2", ""}, {"3", ""}}})
		ft.OK(t, err)
		data.Fill(1, 1, text)
		data.Fill(2, 1, text)
		data, err = through(data)
		ft.OK(t, err)
		ft.Want(t, data, "n,"+text+" / 1,"+text+" / 2,"+text+" / 3,"+text)
	}
}

func TestTextThatASheetWouldChangeIsRefused(t *testing.T) {
	for text, want := range map[string]string{"a\x01": `'\x01'`, "\uffff": `'\uffff'`, "_x0041_x0042_": "a character's code", "_xD83D_": "a character's code"} {
		_, err := through(&table.Table{Columns: []table.Column{{Name: "x"}}, Rows: [][]string{{text}}})
		ft.WantError(t, err, want)
		_, err = through(&table.Table{Columns: []table.Column{{Name: text}}})
		ft.WantError(t, err, "the name of column 1")
	}
}
