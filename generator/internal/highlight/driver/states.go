package driver

import (
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"github.com/threadpress/threadpress/generator/internal/highlight/filetype"
	"github.com/threadpress/threadpress/generator/internal/highlight/pattern"
)

// stateMachine is the engine of a chroma.RegexLexer.
type stateMachine struct {
	states        map[string]*state
	ensureNewline bool
}

// state is a list of rules, of which the first that matches is applied.
type state struct {
	rules  []*rule
	choice *pattern.Choice
}

type rule struct {
	pattern *pattern.Pattern
	emit    emitter
	moves   []move
}

// move is a change to the stack of states: it pops, or else pushes.
type move struct {
	pop  int
	push *state // nil for the current state
}

// emitter says what becomes of a match or of a group. At most one of its first three fields is set.
type emitter struct {
	token  chroma.TokenType
	lexer  *Lexer    // lexes the text, starting in state
	groups []emitter // one for each group
	state  string

	// The groups from firstCode to lastCode are one block, which is lexed in the language that
	// nameGroup names, if any. These count from 1.
	nameGroup, firstCode, lastCode int
}

func (s *stateMachine) lex(r *run, in input) {
	end := len(in.text)
	if s.ensureNewline && !in.nested && !strings.HasSuffix(in.text, "\n") {
		in.text += "\n"
	}
	start := s.states[in.state]
	if start == nil {
		start = s.states["root"]
	}
	m, base := &r.machine, len(r.stack)
	m.Text = in.text
	r.stack = append(r.stack, start)
	for at, current := 0, start; at < end && m.Steps >= 0; {
		which, next := current.choice.Match(m, at)
		if which >= 0 {
			rule := current.rules[which]
			if rule.emit.token != 0 {
				r.add(in.offset+at, in.offset+next, rule.emit.token)
			} else {
				r.emit(&rule.emit, in, at, next)
				m.Text = in.text
			}
			if at = next; rule.moves == nil {
				continue
			}
			r.move(rule.moves, current, base)
		} else if in.text[at] == '\n' && current != start {
			r.stack = append(r.stack[:base], start) // chroma's recovery from, say, an unclosed string
		} else if m.Steps >= 0 {
			_, size := utf8.DecodeRuneInString(in.text[at:])
			r.add(in.offset+at, in.offset+at+size, chroma.Error)
			at += size
		}
		if len(r.stack) == base {
			if !in.resume {
				r.add(in.offset+at, in.offset+len(in.text), chroma.Error)
				break
			}
			r.stack = append(r.stack, start)
		}
		current = r.stack[len(r.stack)-1]
	}
	r.stack = r.stack[:base]
}

// move changes the part of the stack above base.
func (r *run) move(moves []move, current *state, base int) {
	for _, mv := range moves {
		switch {
		case mv.pop > 0:
			r.stack = r.stack[:max(base, len(r.stack)-mv.pop)]
		case len(r.stack) >= maxStack:
			r.machine.Steps = -1
		case mv.push != nil:
			r.stack = append(r.stack, mv.push)
		default:
			r.stack = append(r.stack, current)
		}
	}
}

// emit adds the tokens for in.text[start:end].
func (r *run) emit(e *emitter, in input, start, end int) {
	switch {
	case e.token != 0:
		r.add(in.offset+start, in.offset+end, e.token)
	case e.lexer != nil && start < end:
		r.lex(e.lexer, input{in.text[start:end], in.offset + start, e.state, true, in.resume})
	case e.groups != nil:
		r.emitGroups(e, in)
	}
}

func (r *run) emitGroups(e *emitter, in input) {
	base := len(r.groups)
	r.groups = append(r.groups, r.machine.Groups()...) // a nested lexer overwrites the machine's
	groups := r.groups[base:]
	for i := 0; i < len(groups); i++ {
		each, start := &e.groups[i], groups[i].Start
		if i+1 == e.firstCode {
			i = e.lastCode - 1
			name := groups[e.nameGroup-1]
			if r.emitCode(in.text[name.Start:name.End], in, start, groups[i].End) {
				continue
			}
		}
		r.emit(each, in, start, groups[i].End)
	}
	r.groups = r.groups[:base]
}

// emitCode lexes in.text[start:end] in the language named, and reports whether it could.
func (r *run) emitCode(name string, in input, start, end int) bool {
	definition := filetype.Named(name)
	return definition != nil &&
		r.lex(For(definition), input{text: in.text[start:end], offset: in.offset + start, resume: in.resume})
}
