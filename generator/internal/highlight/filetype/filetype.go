// Package filetype picks the lexer definition for a file or a language name.
//
// chroma's own lookup tries every glob of every lexer, which takes milliseconds, and settles
// ties by the alphabet. This one uses maps, settles ties by what patches to software most often
// mean, and knows the files of kernel and autotools trees.
package filetype

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// preferred maps lexers, by name, to the files for which they beat chroma's choice.
var preferred = map[string][]string{
	"ActionScript 3": {"*.hx", "*.hxsl"}, // stands in for Haxe
	"Bash":           {"configure", "*.ac", "*.bats", "*.bbappend", "*.bbclass", "*.bb", "*_defconfig", "defconfig", "*.config"},
	"C":              {"*.h", "*.lds", "*.cocci"},
	"C++":            {"*.hh", "*.cu", "*.cuh", "*.ipp", "*.inl"},
	"Devicetree":     {"*.dtso"},
	"FSharp":         {"*.fs"},
	"Makefile":       {"Kbuild", "Kbuild.*", "*.am", "*.make", "Makevars"},
	"markdown":       {"*.Rmd"},
	"Objective-C":    {"*.m", "*.mm"},
	"Perl":           {"*.pl", "*.pm", "*.t", "*.perl"},
	"plaintext":      {"*.inc", "*.def", "*.mod", "*.tmpl"}, // each is used for too many languages
	"SQL":            {"*.sql"},
	"verilog":        {"*.v", "*.vh"},
	"XML":            {"*.xslt"},
}

// templateSuffixes mark a copy or a template of the file that the rest of the name denotes.
var templateSuffixes = []string{".orig", ".rej", ".bak", ".old", ".new", ".in", ".tmpl", "~"}

// catalog holds the lexers by name and by each shape of glob.
type catalog struct {
	names    map[string]chroma.Lexer // in lower case, with aliases
	files    map[string]chroma.Lexer // Makefile
	suffixes map[string]chroma.Lexer // *.c, as ".c"
	globs    []glob                  // the few others, best first
}

type glob struct {
	pattern string
	lexer   chroma.Lexer
}

var known = sync.OnceValue(func() *catalog {
	c := &catalog{names: map[string]chroma.Lexer{}, files: map[string]chroma.Lexer{}, suffixes: map[string]chroma.Lexer{}}
	all := All()
	for _, l := range all {
		for _, alias := range l.Config().Aliases {
			c.names[strings.ToLower(alias)] = l
		}
	}
	for _, l := range all {
		c.names[strings.ToLower(l.Config().Name)] = l
	}
	// A later claim on a file beats an earlier one.
	slices.SortStableFunc(all, func(a, b chroma.Lexer) int { return int(100 * (priority(b) - priority(a))) })
	for _, l := range slices.Backward(all) {
		c.claim(l, l.Config().Filenames)
	}
	for _, l := range all {
		c.claim(l, preferred[l.Config().Name])
	}
	return c
})

// All returns chroma's lexers and this package's own.
func All() []chroma.Lexer {
	return slices.Concat([]chroma.Lexer(lexers.GlobalLexerRegistry.Lexers), []chroma.Lexer{kconfig, assembly})
}

func priority(l chroma.Lexer) float32 {
	if p := l.Config().Priority; p != 0 {
		return p
	}
	return 1
}

func (c *catalog) claim(l chroma.Lexer, patterns []string) {
	if l.Config().Name == "Raku" { // which is driven by Go code, not by rules
		l = c.names["perl"]
	}
	for _, pattern := range patterns {
		switch {
		case !strings.ContainsAny(pattern, "*?["):
			c.files[pattern] = l
		case strings.HasPrefix(pattern, "*.") && !strings.ContainsAny(pattern[1:], "*?["):
			c.suffixes[pattern[1:]] = l
		default:
			c.globs = slices.Insert(c.globs, 0, glob{pattern, l})
		}
	}
}

// ForFile returns the lexer for a slash-separated path, or nil.
func ForFile(file string) chroma.Lexer {
	const longestName = 255
	name := path.Base(file)
	if len(name) > longestName {
		return nil
	}
	for _, suffix := range templateSuffixes {
		name = strings.TrimSuffix(name, suffix)
	}
	c := known()
	if l := c.match(name); l != c.names["plaintext"] {
		return l
	}
	return nil
}

// match prefers a whole name, then the longest extension, then a glob.
func (c *catalog) match(name string) chroma.Lexer {
	if l := c.files[name]; l != nil {
		return l
	}
	for i := range len(name) {
		if name[i] == '.' {
			if l := c.suffixes[name[i:]]; l != nil {
				return l
			}
		}
	}
	for _, g := range c.globs {
		if ok, _ := path.Match(g.pattern, name); ok {
			return g.lexer
		}
	}
	return nil
}

// Named returns the lexer with the name, alias or file extension given, or nil.
func Named(name string) chroma.Lexer {
	if l := known().names[strings.ToLower(name)]; l != nil {
		return l
	}
	return ForFile("file." + name)
}
