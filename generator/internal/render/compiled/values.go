package compiled

import (
	"reflect"
	"slices"
	"strconv"
	"text/template/parse"
)

// A value is an expression whose type is known before the template runs.
type value struct {
	typ reflect.Type // nil if get gives up
	get func(r *run, dot reflect.Value) reflect.Value
}

var unknown = value{get: func(r *run, dot reflect.Value) reflect.Value {
	giveUp(r, dot)
	return dot
}}

func constant(x any) value {
	v := reflect.ValueOf(x)
	return value{v.Type(), func(*run, reflect.Value) reflect.Value { return v }}
}

// words returns the words of a pipeline that is one command and declares nothing.
func words(pipe *parse.PipeNode) []parse.Node {
	if pipe == nil || len(pipe.Decl) > 0 || len(pipe.Cmds) != 1 {
		return nil
	}
	return pipe.Cmds[0].Args
}

// function returns the name of the function that a command calls, or "".
func function(words []parse.Node) string {
	if len(words) > 0 {
		if name, ok := words[0].(*parse.IdentifierNode); ok {
			return name.Ident
		}
	}
	return ""
}

func (c compiler) value(node parse.Node, in scope) value {
	switch node := node.(type) {
	case *parse.PipeNode:
		switch words := words(node); {
		case function(words) == "index" && len(words) == 3:
			return item(c.value(words[1], in), c.value(words[2], in))
		case function(words) == "len" && len(words) == 2:
			return length(c.value(words[1], in))
		case function(words) != "":
			return c.call(c.funcs[function(words)], words[1:], in)
		case len(words) == 1:
			return c.value(words[0], in)
		}
	case *parse.ChainNode:
		return fields(c.value(node.Node, in), node.Field)
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.NumberNode:
		if node.Text == strconv.Itoa(int(node.Int64)) {
			return constant(int(node.Int64))
		}
	case *parse.DotNode:
		return fields(value{in.dot, func(_ *run, dot reflect.Value) reflect.Value { return dot }}, nil)
	case *parse.FieldNode:
		return fields(c.value(&parse.DotNode{}, in), node.Ident)
	case *parse.VariableNode:
		for i, v := range slices.Backward(in.vars) {
			if v.name == node.Ident[0] {
				return fields(value{v.typ, func(r *run, _ reflect.Value) reflect.Value { return r.vars[r.frame+i] }}, node.Ident[1:])
			}
		}
	}
	return unknown
}

// item takes one of a slice. An index that is out of range makes it panic, and so give up.
func item(slice, index value) value {
	if slice.typ == nil || slice.typ.Kind() != reflect.Slice {
		return unknown
	}
	return fields(value{slice.typ.Elem(), func(r *run, dot reflect.Value) reflect.Value {
		return slice.get(r, dot).Index(int(index.get(r, dot).Int()))
	}}, nil)
}

func length(slice value) value {
	if slice.typ == nil || slice.typ.Kind() != reflect.Slice {
		return unknown
	}
	return value{reflect.TypeFor[int](), func(r *run, dot reflect.Value) reflect.Value { return reflect.ValueOf(slice.get(r, dot).Len()) }}
}

// fields follows a chain of names through structs and pointers to them.
func fields(from value, names []string) value {
	typ := from.typ
	var path []int
	for _, name := range names {
		if typ != nil && typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if typ == nil || typ.Kind() != reflect.Struct {
			return unknown
		}
		field, ok := typ.FieldByName(name)
		if _, isMethod := reflect.PointerTo(typ).MethodByName(name); isMethod || !ok || !field.IsExported() {
			return unknown
		}
		typ, path = field.Type, append(path, field.Index...)
	}
	switch {
	case typ == nil || typ.Kind() == reflect.Interface:
		return unknown
	case len(path) == 0:
		return from
	}
	return value{typ, func(r *run, dot reflect.Value) reflect.Value {
		v := from.get(r, dot)
		for _, i := range path {
			v = reflect.Indirect(v).Field(i)
		}
		return v
	}}
}

// call calls one of the template's own functions. Arguments that do not fit make it panic, and so give up.
func (c compiler) call(f any, words []parse.Node, in scope) value {
	if f == nil || reflect.TypeOf(f).NumOut() != 1 {
		return unknown
	}
	called, arguments := reflect.ValueOf(f), make([]value, len(words))
	for i, word := range words {
		arguments[i] = c.value(word, in)
	}
	return fields(value{called.Type().Out(0), func(r *run, dot reflect.Value) reflect.Value {
		given := make([]reflect.Value, len(arguments))
		for i, argument := range arguments {
			given[i] = argument.get(r, dot)
		}
		return called.Call(given)[0]
	}}, nil)
}

type condition func(r *run, dot reflect.Value) bool

// condition is value for an expression of which only the truth matters.
func (c compiler) condition(node parse.Node, in scope) condition {
	pipe, _ := node.(*parse.PipeNode)
	words := words(pipe)
	switch name := function(words); {
	case name == "not" && len(words) == 2:
		holds := c.condition(words[1], in)
		return func(r *run, dot reflect.Value) bool { return !holds(r, dot) }
	case (name == "and" || name == "or") && len(words) > 1:
		var operands []condition
		for _, word := range words[1:] {
			operands = append(operands, c.condition(word, in))
		}
		decisive := name == "or"
		return func(r *run, dot reflect.Value) bool {
			return slices.ContainsFunc(operands, func(holds condition) bool { return holds(r, dot) == decisive }) == decisive
		}
	case (name == "eq" || name == "ne" || name == "gt" || name == "lt") && len(words) == 3:
		return comparison(name, c.value(words[1], in), c.value(words[2], in))
	}
	subject := c.value(node, in)
	return func(r *run, dot reflect.Value) bool { return isTrue(subject.get(r, dot)) }
}

// comparison compares two strings or two signed integers. Int panics on anything else.
func comparison(name string, left, right value) condition {
	return func(r *run, dot reflect.Value) bool {
		switch a, b := left.get(r, dot), right.get(r, dot); {
		case name == "gt":
			return a.Int() > b.Int()
		case name == "lt":
			return a.Int() < b.Int()
		case a.Kind() == reflect.String && b.Kind() == reflect.String:
			return (a.String() == b.String()) == (name == "eq")
		default:
			return (a.Int() == b.Int()) == (name == "eq")
		}
	}
}

func isTrue(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String, reflect.Slice, reflect.Map:
		return v.Len() > 0
	case reflect.Bool:
		return v.Bool()
	case reflect.Pointer:
		return !v.IsNil()
	case reflect.Struct:
		return true
	}
	return v.Int() != 0 // which gives up on any other kind
}
