package language

import (
	"strings"
	"text/template/parse"
)

var escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace

// Funcs are t and n for html/template, which escapes what they return.
func (c *Catalogue) Funcs() map[string]any { return map[string]any{"t": c.T, "n": c.N} }

// EscapingFuncs are t and n for templates whose values are escaped already.
func (c *Catalogue) EscapingFuncs() map[string]any {
	return map[string]any{
		"t": func(phrase string, values ...any) string { return fill(escapeText(c.text(phrase)), values) },
		"n": func(one, other string, count int, values ...any) string {
			return fill(escapeText(c.plural(one, other, count)), append([]any{count}, values...))
		},
	}
}

// Inline replaces each {{t "phrase" values...}} in a template by the translation,
// with an action for each value. So a phrase costs nothing when the template runs,
// it may hold markup, and html/template escapes its values for where they stand.
func (c *Catalogue) Inline(list *parse.ListNode) {
	if list == nil {
		return
	}
	var nodes []parse.Node
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		}
		if branch != nil {
			c.Inline(branch.List)
			c.Inline(branch.ElseList)
		}
		for _, piece := range c.expand(node) {
			nodes = appendJoined(nodes, piece)
		}
	}
	list.Nodes = nodes
}

// expand returns the nodes that stand for a call of t, or else the node itself.
func (c *Catalogue) expand(node parse.Node) []parse.Node {
	action, ok := node.(*parse.ActionNode)
	if !ok || len(action.Pipe.Decl) > 0 || len(action.Pipe.Cmds) != 1 {
		return []parse.Node{node}
	}
	args := action.Pipe.Cmds[0].Args
	if len(args) < 2 || args[0].Type() != parse.NodeIdentifier || args[0].String() != "t" || args[1].Type() != parse.NodeString {
		return []parse.Node{node}
	}
	phrase, values := args[1].(*parse.StringNode).Text, args[2:]
	text := c.text(phrase)
	if !htmlTag.MatchString(phrase) {
		text = escapeText(text)
	}
	var nodes []parse.Node
	for text != "" {
		before, number, after := cutValue(text)
		nodes = append(nodes, &parse.TextNode{NodeType: parse.NodeText, Pos: action.Pos, Text: []byte(before)})
		if 0 < number && number <= len(values) {
			value := action.Copy().(*parse.ActionNode)
			value.Pipe.Cmds[0].Args = []parse.Node{values[number-1].Copy()}
			nodes = append(nodes, value)
		}
		text = after
	}
	return nodes
}

// appendJoined appends a node, and makes one of two texts in a row.
func appendJoined(nodes []parse.Node, node parse.Node) []parse.Node {
	if text, ok := node.(*parse.TextNode); ok && len(nodes) > 0 {
		if last, ok := nodes[len(nodes)-1].(*parse.TextNode); ok {
			last.Text = append(last.Text, text.Text...)
			return nodes
		}
	}
	return append(nodes, node)
}
