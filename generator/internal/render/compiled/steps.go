package compiled

import (
	"reflect"
	"slices"
	"text/template/parse"
)

// maxVars bounds recursion, well short of where the library reports it.
const maxVars = 200

// A compiler makes the steps of one template and of those that it calls.
type compiler struct {
	*Template
	called map[call]*step
}

type call struct {
	name string
	dot  reflect.Type
}

// A scope is what is known of dot and the variables at one place in a template.
type scope struct {
	dot  reflect.Type
	vars []variable // as in a run's frame
}

type variable struct {
	name string
	typ  reflect.Type
}

func (c compiler) template(name string, dot reflect.Type) step {
	tree := c.tree(name)
	if tree == nil || dot == nil {
		return giveUp
	}
	body := c.called[call{name, dot}]
	if body == nil {
		body = new(step)
		c.called[call{name, dot}] = body // first, for it may call itself
		*body = c.list(tree.Root, scope{dot, []variable{{"$", dot}}})
	}
	return func(r *run, dot reflect.Value) {
		outer := r.frame
		if r.frame, r.vars = len(r.vars), append(r.vars, dot); r.frame > maxVars {
			giveUp(r, dot)
		}
		(*body)(r, dot)
		r.frame, r.vars = outer, r.vars[:r.frame]
	}
}

func (c compiler) list(list *parse.ListNode, in scope) step {
	var steps []step
	if list != nil {
		for _, node := range list.Nodes {
			steps = append(steps, c.node(node, in))
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(r *run, dot reflect.Value) {
		for _, s := range steps {
			s(r, dot)
		}
	}
}

func (c compiler) node(node parse.Node, in scope) step {
	switch node := node.(type) {
	case *parse.TextNode:
		return func(r *run, _ reflect.Value) { r.out = append(r.out, node.Text...) }
	case *parse.ActionNode:
		return c.print(node.Pipe, in)
	case *parse.IfNode:
		holds, then, otherwise := c.condition(node.Pipe, in), c.list(node.List, in), c.list(node.ElseList, in)
		return func(r *run, dot reflect.Value) {
			if holds(r, dot) {
				then(r, dot)
			} else {
				otherwise(r, dot)
			}
		}
	case *parse.WithNode:
		return c.with(node, in)
	case *parse.RangeNode:
		return c.loop(node, in)
	case *parse.TemplateNode:
		argument := c.value(node.Pipe, in)
		called := c.template(node.Name, argument.typ)
		return func(r *run, dot reflect.Value) { called(r, argument.get(r, dot)) }
	}
	return giveUp
}

func (c compiler) with(node *parse.WithNode, in scope) step {
	subject := c.value(node.Pipe, in)
	if subject.typ == nil {
		return giveUp
	}
	then, otherwise := c.list(node.List, scope{subject.typ, in.vars}), c.list(node.ElseList, in)
	return func(r *run, dot reflect.Value) {
		if v := subject.get(r, dot); isTrue(v) {
			then(r, v)
		} else {
			otherwise(r, dot)
		}
	}
}

func (c compiler) loop(node *parse.RangeNode, in scope) step {
	declared := node.Pipe.Decl
	items := c.value(&parse.PipeNode{Cmds: node.Pipe.Cmds}, in)
	if items.typ == nil || items.typ.Kind() != reflect.Slice || node.Pipe.IsAssign || len(declared) > 0 && node.ElseList != nil {
		return giveUp
	}
	// Each turn has two variables, the index and the item, whether or not they are named.
	var names [2]string
	for i, v := range declared {
		names[2-len(declared)+i] = v.Ident[0]
	}
	item := items.typ.Elem()
	vars := append(slices.Clip(in.vars), variable{names[0], reflect.TypeFor[int]()}, variable{names[1], item})
	body, otherwise := c.list(node.List, scope{item, vars}), c.list(node.ElseList, in)
	return func(r *run, dot reflect.Value) {
		all, outer := items.get(r, dot), len(r.vars)
		for i := range all.Len() {
			r.vars = append(r.vars[:outer], reflect.ValueOf(i), all.Index(i))
			body(r, r.vars[outer+1])
		}
		if r.vars = r.vars[:outer]; all.Len() == 0 {
			otherwise(r, dot)
		}
	}
}
