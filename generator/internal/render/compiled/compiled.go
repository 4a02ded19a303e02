// Package compiled runs templates several times faster than the standard library,
// and gives the same bytes.
//
// The library looks up each field by name, and calls each escaper by reflection,
// every time that a template runs. Here that is done once for each template and
// type of data, which leaves a tree of closures. They cover what the built-in
// templates use. On reaching anything else, or any error, they give up, and the
// library runs the template from its start. So an owner's template may use the whole
// language, and every error is the library's own.
package compiled

import (
	"bytes"
	htmltemplate "html/template"
	"io"
	"reflect"
	"sync"
	texttemplate "text/template"
	"text/template/parse"
)

// A Template is safe for concurrent use. Its functions must have no side effects.
type Template struct {
	name    string
	library func(w io.Writer, data any) error
	tree    func(name string) *parse.Tree // nil if there is none
	funcs   map[string]any
	isHTML  bool
	steps   sync.Map // reflect.Type -> step
}

// Text wraps a template that was given funcs, none of which has a built-in's name.
func Text(t *texttemplate.Template, funcs map[string]any) *Template {
	return &Template{name: t.Name(), library: t.Execute, funcs: funcs, tree: func(name string) *parse.Tree {
		if found := t.Lookup(name); found != nil {
			return found.Tree
		}
		return nil
	}}
}

// HTML is [Text] for html/template. No other template of t's set may ever be run,
// since a first run rewrites the trees that they share.
func HTML(t *htmltemplate.Template, funcs map[string]any) *Template {
	return &Template{name: t.Name(), library: t.Execute, funcs: funcs, isHTML: true, tree: func(name string) *parse.Tree {
		if found := t.Lookup(name); found != nil {
			return found.Tree
		}
		return nil
	}}
}

// Append appends the template's output to dst.
func (t *Template) Append(dst []byte, data any) ([]byte, error) {
	known, isCompiled := t.steps.Load(reflect.TypeOf(data))
	if isCompiled {
		if out, ok := try(known.(step), dst, data); ok {
			return out, nil
		}
	}
	out := bytes.NewBuffer(dst)
	err := t.library(out, data)
	// It is the first run that adds html/template's escapers to the trees.
	if !isCompiled && err == nil && data != nil {
		c := compiler{Template: t, called: map[call]*step{}}
		t.steps.Store(reflect.TypeOf(data), c.template(t.name, reflect.TypeOf(data)))
	}
	return out.Bytes(), err
}

// A run is the state of one execution.
type run struct {
	out   []byte
	vars  []reflect.Value // of all the templates under way
	frame int             // where those of the innermost start, with $
}

// A step runs one node of a template. It gives up by panicking.
type step func(r *run, dot reflect.Value)

func giveUp(*run, reflect.Value) { panic("left to the library") }

var spareRuns = sync.Pool{New: func() any { return new(run) }}

func try(s step, dst []byte, data any) (out []byte, ok bool) {
	r := spareRuns.Get().(*run)
	defer func() {
		_ = recover() // ok is still false
		clear(r.vars[:cap(r.vars)])
		*r = run{vars: r.vars[:0]}
		spareRuns.Put(r)
	}()
	r.out = dst
	s(r, reflect.ValueOf(data))
	return r.out, true
}
