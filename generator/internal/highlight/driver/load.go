package driver

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/threadpress/threadpress/generator/internal/highlight/filetype"
	"github.com/threadpress/threadpress/generator/internal/highlight/pattern"
)

// field returns a field, exported or not, of the struct that p points to.
// It panics if there is none of that name and type.
func field[T any](p any, name string) T {
	f := reflect.ValueOf(p).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem().Interface().(T)
}

// load compiles a definition. Whatever it does not understand, it panics on, as reflection
// does; that comes back as the error.
func load(definition chroma.Lexer) (e engine, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e, err = nil, fmt.Errorf("cannot run the %s lexer: %v", definition.Config().Name, cause)
		}
	}()
	inner := func(name string) *Lexer { return For(field[chroma.Lexer](definition, name)) }
	switch kind := fmt.Sprintf("%T", definition); kind {
	case "*chroma.RegexLexer":
		return loadRules(definition), nil
	case "*chroma.remappingLexer":
		return &remapping{inner("lexer"), field[func(chroma.Token) []chroma.Token](definition, "mapper")}, nil
	case "*chroma.delegatingLexer":
		return &delegating{inner("language"), inner("root")}, nil
	case "*lexers.markdownLexer":
		return inner("Lexer").load()
	default:
		panic("it is a " + kind)
	}
}

// loader compiles the rules of one lexer.
type loader struct {
	definition chroma.Lexer
	source     chroma.Rules
	flags      pattern.Flags
	states     map[string]*state
	rules      map[*chroma.Rule]*rule // shared by the states that include them
}

func loadRules(definition chroma.Lexer) *stateMachine {
	// The Rules method would also compile every pattern with regexp2, which doubles the cost.
	source, err := field[func() (chroma.Rules, error)](definition, "fetchRulesFunc")()
	if err != nil {
		panic(err)
	}
	l := loader{definition: definition, source: source, states: map[string]*state{}, rules: map[*chroma.Rule]*rule{}}
	config := definition.Config()
	if config.CaseInsensitive {
		l.flags |= pattern.IgnoreCase
	}
	if !config.NotMultiline {
		l.flags |= pattern.Multiline
	}
	if config.DotAll {
		l.flags |= pattern.DotAll
	}
	l.state("root")
	return &stateMachine{l.states, config.EnsureNL}
}

// state returns the state that has the rules of those named, and compiles all that it leads to.
func (l *loader) state(names ...string) *state {
	key := strings.Join(names, "+")
	if s := l.states[key]; s != nil {
		return s
	}
	s := &state{}
	l.states[key] = s
	for _, name := range names {
		l.include(s, name)
	}
	patterns := make([]*pattern.Pattern, len(s.rules))
	for i, r := range s.rules {
		patterns[i] = r.pattern
	}
	s.choice = pattern.NewChoice(patterns)
	return s
}

func (l *loader) include(s *state, name string) {
	for i := range l.source[name] {
		source := &l.source[name][i]
		if m, ok := source.Mutator.(chroma.SerialisableMutator); ok && m.MutatorKind() == "include" {
			l.include(s, field[string](m, "State"))
		} else {
			s.rules = append(s.rules, l.rule(source))
		}
	}
}

func (l *loader) rule(source *chroma.Rule) *rule {
	if r := l.rules[source]; r != nil {
		return r
	}
	_, isToken := source.Type.(chroma.TokenType)
	compiled, err := pattern.Compile(source.Pattern, l.flags, source.Type != nil && !isToken)
	if err != nil {
		panic(err)
	}
	r := &rule{pattern: compiled}
	l.rules[source] = r // before following it to states that may include it
	r.emit, r.moves = l.emitter(source.Type, compiled.Groups), l.moves(source.Mutator)
	return r
}

func (l *loader) moves(m chroma.Mutator) (moves []move) {
	if m == nil {
		return nil
	}
	switch kind := m.(chroma.SerialisableMutator).MutatorKind(); kind {
	case "pop":
		if depth := field[int](m, "Depth"); depth > 0 {
			moves = []move{{pop: depth}}
		}
	case "combined":
		moves = []move{{push: l.state(field[[]string](m, "States")...)}}
	case "push":
		for _, name := range field[[]string](m, "States") {
			if name == "#pop" {
				moves = append(moves, move{pop: 1})
			} else {
				moves = append(moves, move{push: l.state(name)})
			}
		}
		if moves == nil {
			moves = []move{{}}
		}
	case "mutators":
		for _, each := range field[[]chroma.Mutator](m, "Mutators") {
			moves = append(moves, l.moves(each)...)
		}
	default:
		panic("it has a mutator of kind " + kind)
	}
	return moves
}

// emitter compiles e for a match that has so many groups.
func (l *loader) emitter(e chroma.Emitter, groups int) emitter {
	switch e := e.(type) {
	case nil:
		return emitter{}
	case chroma.TokenType:
		return emitter{token: e}
	case chroma.EmitterFunc:
		return l.equivalent()
	}
	switch kind := e.(chroma.SerialisableEmitter).EmitterKind(); kind {
	case "usingself":
		name := field[string](e, "State")
		l.state(name)
		return emitter{lexer: For(l.definition), state: name}
	case "using":
		if other := filetype.Named(field[string](e, "Lexer")); other != nil {
			return emitter{lexer: For(other)}
		}
		return emitter{token: chroma.Text}
	case "bygroups":
		return l.byGroups(field[chroma.Emitters](e, "Emitters"), groups)
	case "usingbygroup":
		out, code := l.byGroups(field[chroma.Emitters](e, "Emitters"), groups), field[int](e, "CodeGroup")
		out.nameGroup, out.firstCode, out.lastCode = field[int](e, "SublexerNameGroup"), code, code
		return out
	default:
		panic("it has an emitter of kind " + kind)
	}
}

func (l *loader) byGroups(each []chroma.Emitter, groups int) (out emitter) {
	if len(each) != groups {
		return emitter{token: chroma.Error}
	}
	for _, e := range each {
		out.groups = append(out.groups, l.emitter(e, 0))
	}
	return out
}

// equivalent returns what does the work of the lexer's one emitter that is a Go function.
func (l *loader) equivalent() emitter {
	switch l.definition {
	case lexers.Go: // a raw string, which may hold a template
		asString := chroma.TypeMapping{{From: chroma.Other, To: chroma.String}}
		return emitter{lexer: For(chroma.TypeRemappingLexer(lexers.GoTextTemplate, asString))}
	case lexers.Restructuredtext: // a code block
		head := []chroma.Emitter{
			chroma.Punctuation, chroma.Text, chroma.OperatorWord, chroma.Punctuation, chroma.Text, chroma.Keyword, chroma.Text,
		}
		all := append(head, slices.Repeat([]chroma.Emitter{chroma.String}, 4)...)
		out := l.byGroups(all, len(all))
		out.nameGroup, out.firstCode, out.lastCode = 6, len(head)+1, len(all)
		return out
	}
	panic("it has an emitter that is a Go function")
}
