// Package highlight finds the parts of a diff hunk that deserve a colour.
//
// Package filetype picks one of chroma's lexer definitions for the file, package driver runs
// it, and this package turns the tokens into spans. Two things set it apart from highlighting
// a file:
//
//   - A hunk may start or end inside a comment, a docstring or a function (fragment.go).
//   - Every span costs markup on a host with a size limit. So there are few classes; names,
//     operators and punctuation have none; and neighbours of one class are joined.
//
// Work is bounded by counted steps, in proportion to the length of the text. What is left
// when they run out stays plain, so equal input always gives equal spans.
package highlight

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/threadpress/threadpress/generator/internal/highlight/driver"
	"github.com/threadpress/threadpress/generator/internal/highlight/filetype"
)

// Class is the kind of code that a span holds.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Keyword
	Type
	Function
	String
	Number
	Comment
	Preproc
	Builtin
)

// Span is a range of bytes of one class, which is never Plain. It may cross lines.
type Span struct {
	Start, End int32
	Class      Class
}

// maxText is how much of one text is highlighted. It bounds the memory for tokens.
const maxText = 1 << 20

// Lexer highlights one language. Goroutines may share it.
type Lexer struct {
	driver  *driver.Lexer
	options driver.Options
	blocks  func() []block
}

var lexersByDefinition sync.Map

// ForFile returns the lexer for a slash-separated path, or nil if there is none.
// A lexer is compiled when it is first used.
func ForFile(path string) *Lexer {
	definition := filetype.ForFile(path)
	if definition == nil {
		return nil
	}
	if l, ok := lexersByDefinition.Load(definition); ok {
		return l.(*Lexer)
	}
	l := &Lexer{
		driver:  driver.For(definition),
		options: driver.Options{State: startStates[definition.Config().Name], Fragment: true},
	}
	l.blocks = sync.OnceValue(l.findBlocks)
	stored, _ := lexersByDefinition.LoadOrStore(definition, l)
	return stored.(*Lexer)
}

var tokenBuffers = sync.Pool{New: func() any { return new([]driver.Token) }}

// Spans appends the spans of text, which is one side of a hunk without its +/- column.
// They are in order, do not overlap, and start and end between runes.
func (l *Lexer) Spans(dst []Span, text string) []Span {
	if len(text) > maxText {
		text = text[:strings.LastIndexByte(text[:maxText], '\n')+1]
	}
	out := spanWriter{spans: dst, first: len(dst), text: text}
	start, class := l.openedBefore(text)
	out.add(0, start, class)

	buffer := tokenBuffers.Get().(*[]driver.Token)
	*buffer, _ = l.driver.Tokens((*buffer)[:0], text[start:]+l.missingCloser(text[start:]), l.options)
	for i, t := range *buffer {
		class := classOf(t.Type)
		if t.Type == chroma.NameVariable && withinString(*buffer, i) {
			class = String
		}
		if class != Plain {
			out.add(start+int(t.Start), start+int(t.End), class)
		}
	}
	tokenBuffers.Put(buffer)
	return out.spans
}

// withinString reports whether a token has strings on both sides, as in the shell's "a $b c".
func withinString(tokens []driver.Token, i int) bool {
	return 0 < i && i+1 < len(tokens) && classOf(tokens[i-1].Type) == String && classOf(tokens[i+1].Type) == String
}

// spanWriter appends the spans of one text.
type spanWriter struct {
	spans []Span
	first int // the index of this text's first span
	text  string
	end   int // of the last span
}

// add trims a range to the text that no span has yet, less white space at either end.
// It extends the last span if that has the same class and only white space lies between.
func (w *spanWriter) add(start, end int, class Class) {
	start, end = max(start, w.end), min(end, len(w.text))
	for end > start && isSpace(w.text[end-1]) {
		end--
	}
	if start >= end {
		return
	}
	start = w.skipSpace(start)
	switch last := len(w.spans) - 1; {
	case last >= w.first && w.spans[last].Class == class && w.skipSpace(w.end) == start:
		w.spans[last].End = int32(end)
	case w.text[start:end] == `\`: // a continued line, which chroma's shell calls a string
		return
	default:
		w.spans = append(w.spans, Span{int32(start), int32(end), class})
	}
	w.end = end
}

func (w *spanWriter) skipSpace(i int) int {
	for i < len(w.text) && isSpace(w.text[i]) {
		i++
	}
	return i
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func classOf(t chroma.TokenType) Class {
	switch t.Category() {
	case chroma.Keyword:
		if t == chroma.KeywordType {
			return Type
		}
		return Keyword
	case chroma.Comment:
		if t.InSubCategory(chroma.CommentPreproc) {
			return Preproc
		}
		return Comment
	case chroma.Literal:
		if t.InSubCategory(chroma.String) {
			return String
		}
		if t.InSubCategory(chroma.Number) || t == chroma.LiteralDate {
			return Number
		}
		return Plain
	}
	switch t {
	case chroma.OperatorWord, chroma.NameTag, chroma.GenericHeading, chroma.GenericSubheading:
		return Keyword
	case chroma.NameClass, chroma.NameException:
		return Type
	case chroma.NameFunction, chroma.NameFunctionMagic:
		return Function
	case chroma.NameDecorator:
		return Preproc
	case chroma.NameBuiltin, chroma.NameBuiltinPseudo, chroma.NameAttribute:
		return Builtin
	default:
		return Plain
	}
}
