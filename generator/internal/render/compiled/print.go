package compiled

import (
	"html/template"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"text/template/parse"
)

// print compiles an action that writes a string or a signed integer.
func (c compiler) print(pipe *parse.PipeNode, in scope) step {
	subject := c.value(&parse.PipeNode{Decl: pipe.Decl, Cmds: pipe.Cmds[:1]}, in)
	if subject.typ == nil || reflect.PointerTo(subject.typ).NumMethod() > 0 { // one may be String
		return giveUp
	}
	var names []string
	for _, command := range pipe.Cmds[1:] {
		names = append(names, command.String())
	}
	escape := escaper(strings.Join(names, " "), subject.typ)
	switch {
	case escape == nil, c.isHTML != (len(names) > 0):
		return giveUp
	case subject.typ.Kind() == reflect.String:
		return func(r *run, dot reflect.Value) { r.out = append(r.out, escape(subject.get(r, dot).String())...) }
	}
	return func(r *run, dot reflect.Value) { r.out = strconv.AppendInt(r.out, subject.get(r, dot).Int(), 10) }
}

// escaper returns what does the work of the escapers that html/template has added
// to an action, or nil. All of them leave an integer as it is. Should a release
// of Go rename them, pages only take longer.
func escaper(names string, typ reflect.Type) func(string) string {
	const (
		inElement   = "_html_template_htmlescaper"
		inAttribute = "_html_template_attrescaper"
		inBareValue = "_html_template_nospaceescaper"
		inPath      = "_html_template_urlnormalizer " + inAttribute
		inStyle     = "_html_template_cssvaluefilter " + inAttribute
		inQuery     = "_html_template_urlescaper " + inAttribute
		inURL       = "_html_template_urlfilter " + inPath
	)
	isPlain := typ.PkgPath() != "html/template"
	switch {
	case names == "", names == inElement && typ == reflect.TypeFor[template.HTML]():
		return func(s string) string { return s }
	case isPlain && (names == inElement || names == inAttribute):
		return escapeText
	case isPlain && (names == inURL || names == inPath):
		return func(s string) string {
			if _, err := url.PathUnescape(s); err != nil { // a stray % needs escaping
				giveUp(nil, reflect.Value{})
			}
			return escapeText(only(s, "-._~/@=#?+,!$&*;%"))
		}
	case names == inAttribute, names == inQuery, names == inStyle && typ.Kind() == reflect.Int:
		return func(s string) string { return only(s, "-") }
	case names == inBareValue:
		return func(s string) string {
			if s == "" {
				giveUp(nil, reflect.Value{})
			}
			return only(s, "-")
		}
	}
	return nil
}

var escapeText = strings.NewReplacer("\x00", "\uFFFD", `"`, "&#34;", "&", "&amp;", "'", "&#39;", "+", "&#43;", "<", "&lt;", ">", "&gt;").Replace

// only returns s, and gives up unless that is all ASCII letters, digits and the given marks.
func only(s, marks string) string {
	for _, c := range []byte(s) {
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !isLetter && (c < '0' || c > '9') && strings.IndexByte(marks, c) < 0 {
			giveUp(nil, reflect.Value{})
		}
	}
	return s
}
