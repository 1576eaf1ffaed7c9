package schema

import (
	"go.yaml.in/yaml/v3"
)

// Rules are those of a schema file, as they are written.
type Rules struct {
	Declared []string
	// Found and Dropped are what discovery gave, kept or turned off. A fit finds them anew.
	Found, Dropped []string
}

const rulesKey, foundRulesKey = "rules", "found_rules"

// nodes returns the keys and values that follow the columns.
func (r Rules) nodes() []*yaml.Node {
	declared, found := &yaml.Node{Kind: yaml.SequenceNode}, &yaml.Node{Kind: yaml.MappingNode}
	for _, text := range r.Declared {
		declared.Content = append(declared.Content, textNode(text))
	}
	list := func(texts []string, kept string) {
		for _, text := range texts {
			found.Content = append(found.Content, textNode(text), &yaml.Node{Kind: yaml.ScalarNode, Value: kept})
		}
	}
	list(r.Found, "true")
	list(r.Dropped, "false")
	if declared.Content == nil {
		declared = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	nodes := []*yaml.Node{textNode(rulesKey), declared}
	nodes[0].HeadComment = "What new values must keep, one a line, such as  - start <= end"
	if found.Content != nil {
		nodes = append(nodes, textNode(foundRulesKey), found)
		nodes[2].HeadComment = "The source keeps these, so new values will too. Set one to false to turn it off."
	}
	return nodes
}

func textNode(text string) *yaml.Node {
	node := new(yaml.Node)
	node.SetString(text)
	return node
}

func (f *File) addRules(key, list *yaml.Node) (err error) {
	f.Rules.Declared, err = words(rulesKey, list)
	if err != nil {
		return f.errorAt(key.Line, "%v", err)
	}
	return nil
}

func (f *File) addFoundRule(text, value *yaml.Node) error {
	var kept bool
	if value.Decode(&kept) != nil {
		return f.errorAt(text.Line, "a found rule must be true or false")
	}
	if !kept {
		f.Rules.Dropped = append(f.Rules.Dropped, text.Value)
	}
	return nil
}
