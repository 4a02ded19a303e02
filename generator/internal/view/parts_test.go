package view

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

// Nothing escapes what a part prints, so a part's data may be made only of HTML, numbers and flags.
func TestPartsHaveNoPlainStrings(t *testing.T) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "parts.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	safe := map[string]bool{"int": true, "bool": true, "BarShape": true, "template": true, "JS": true, "CSS": true}
	var fields []*ast.Field
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			safe[node.Name.Name] = true
		case *ast.Field:
			fields = append(fields, node)
		}
	}
	for _, field := range fields {
		for node := range ast.Preorder(field.Type) {
			if name, ok := node.(*ast.Ident); ok && !safe[name.Name] {
				t.Errorf("%s: a %s may hold text that is not escaped", positions.Position(name.Pos()), name.Name)
			}
		}
	}
	if len(fields) == 0 {
		t.Error("no field was found")
	}
}
