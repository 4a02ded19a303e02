package driver

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/threadpress/threadpress/generator/internal/highlight/filetype"
)

type sample struct{ name, text string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	data, err := os.ReadFile("testdata/samples.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range strings.Split(string(data), "\n-- ")[1:] {
		name, text, _ := strings.Cut(part, " --\n")
		all = append(all, sample{name, text + "\n"})
	}
	return all
}

// join adds a token to a list. Delegating lexers cut runs of one type at other places than the
// driver does, so those are compared as one.
func join(tokens []chroma.Token, t chroma.Token, runs bool) []chroma.Token {
	if last := len(tokens) - 1; runs && last >= 0 && tokens[last].Type == t.Type {
		tokens[last].Value += t.Value
	} else if t.Value != "" {
		tokens = append(tokens, t)
	}
	return tokens
}

// stockTokens returns chroma's tokens, or false if it panics.
func stockTokens(definition chroma.Lexer, text, state string, runs bool) (tokens []chroma.Token, ok bool) {
	defer func() { ok = recover() == nil }()
	all, err := chroma.Tokenise(definition, &chroma.TokeniseOptions{State: state}, text)
	if err != nil {
		panic(err)
	}
	for _, t := range all {
		tokens = join(tokens, t, runs)
	}
	return tokens, true
}

// difference describes the first token that is not chroma's. There is nothing to compare if
// the driver gives up, where chroma may never end, or if chroma panics.
func difference(definition chroma.Lexer, text, state string) (diff string, compared bool) {
	tokens, complete := For(definition).Tokens(nil, text, Options{State: state})
	if !complete {
		return "", false
	}
	e, _ := For(definition).load()
	_, runs := e.(*delegating)
	var got, want []chroma.Token
	padded := text + "\n"
	for _, t := range tokens {
		got = join(got, chroma.Token{Type: t.Type, Value: padded[t.Start:t.End]}, runs)
	}
	for range 3 { // chroma drops a match if the process stalls during it
		if want, compared = stockTokens(definition, text, state, runs); !compared || slices.Equal(got, want) {
			return "", compared
		}
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	return fmt.Sprintf("token %d: got %#v, want %#v", i, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))]), true
}

func TestEveryLexerGivesChromasTokens(t *testing.T) {
	var unloaded []string
	files := samples(t)
	tried, compared := 0, 0
	for _, definition := range filetype.All() {
		name := definition.Config().Name
		if _, err := For(definition).load(); err != nil {
			unloaded = append(unloaded, name)
			t.Log(err)
			continue
		}
		for _, f := range files {
			diff, ok := difference(definition, f.text, "root")
			if tried++; ok {
				compared++
			} else if filetype.ForFile(f.name) == definition {
				t.Errorf("%s did not finish %s", name, f.name)
			}
			if diff != "" {
				t.Errorf("%s on %s: %s", name, f.name, diff)
			}
		}
	}
	if want := []string{"Haxe", "HTTP", "Raku"}; !slices.Equal(unloaded, want) {
		t.Errorf("cannot run %q, want only %q", unloaded, want)
	}
	if compared < tried*99/100 {
		t.Errorf("compared only %d of %d", compared, tried)
	}
}

func FuzzTokens(f *testing.F) {
	var definitions []chroma.Lexer
	for i, file := range samples(f) {
		definitions = append(definitions, filetype.ForFile(file.name))
		f.Add(uint8(i), file.text)
	}
	codeBlock := regexp.MustCompile("(?m)^```(.+)|code(?:-block)?::[ \t]*(.+)")
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		// chroma rewrites invalid UTF-8, and CRs in code blocks, and looks for front matter.
		text = strings.TrimLeft(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", ""), "-")
		for _, m := range codeBlock.FindAllStringSubmatch(text, -1) {
			if filetype.Named(m[1]+m[2]) != lexers.Get(m[1]+m[2]) {
				t.Skip("package language prefers another lexer for this code block")
			}
		}
		definition := definitions[int(which)%len(definitions)]
		if diff, _ := difference(definition, text, "root"); diff != "" {
			t.Errorf("%s on %q: %s", definition.Config().Name, text, diff)
		}
	})
}

func TestTheBudgetEndsARun(t *testing.T) {
	for name, c := range map[string]struct {
		rule chroma.Rule
		rest string
	}{
		"backtracking": {chroma.Rule{Pattern: `(?!c)(b+)+c`, Type: chroma.String}, strings.Repeat("b", 80)},
		"no progress":  {chroma.Rule{Pattern: `(?=b)`}, "b"},
		"pushing":      {chroma.Rule{Pattern: `(?=b)`, Mutator: chroma.Push()}, "b"},
	} {
		definition := chroma.MustNewLexer(nil, func() chroma.Rules {
			return chroma.Rules{"root": {{Pattern: `a`, Type: chroma.Keyword}, c.rule}}
		})
		got, complete := For(definition).Tokens(nil, "a"+c.rest+"a", Options{})
		if want := []Token{{0, 1, chroma.Keyword}}; complete || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, complete %v; want %v and no more", name, got, complete, want)
		}
	}
}

func TestAFragmentMayCloseMoreThanItOpens(t *testing.T) {
	const text = "}\nreturn"
	for fragment, want := range map[bool]chroma.TokenType{true: chroma.Keyword, false: chroma.Error} {
		got, _ := For(filetype.Named("c")).Tokens(nil, text, Options{State: "function", Fragment: fragment})
		if last := got[len(got)-1]; last.Type != want {
			t.Errorf("fragment %v: the last token is %v, want %v", fragment, last.Type, want)
		}
	}
}
