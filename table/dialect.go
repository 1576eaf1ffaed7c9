package table

// Dialect is how a CSV file is spelled. The zero value is UTF-8 with commas,
// LF line ends and a header.
type Dialect struct {
	Delimiter string `json:"delimiter,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	BOM       bool   `json:"bom,omitempty"`
	CRLF      bool   `json:"crlf,omitempty"`
	NoHeader  bool   `json:"no_header,omitempty"`
}
