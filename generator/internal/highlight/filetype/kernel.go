package filetype

import (
	"slices"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

func rule(pattern string, emit chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: emit}
}

// kconfig is the kernel's configuration language, which chroma lacks. A hunk may start in help
// text, so a line counts as code only if the whole of it has the shape of a statement.
var kconfig = chroma.MustNewLexer(&chroma.Config{
	Name:      "Kconfig",
	Filenames: []string{"Kconfig", "Kconfig.*", "Kconfig-*", "*.kconfig"},
}, func() chroma.Rules {
	const (
		indent = `^([ \t]*)`
		term   = `(?:[A-Z0-9_]\w*|[ymn]\b|if\b|"[^"\n]*"|\$\([^\n]*\))`
		rest   = `((?:[ \t!=<>&|()-]|\\\n|(?<!\w)` + term + `(?!\w))*(?:#.*)?)$`
	)
	statement := func(first chroma.TokenType, words ...string) chroma.Rule {
		return rule(indent+chroma.Words("", `\b`, words...)+rest, chroma.ByGroups(chroma.Text, first, chroma.UsingSelf("expression")))
	}
	return chroma.Rules{
		"root": {
			rule(`^[ \t]*#.*`, chroma.CommentSingle),
			statement(chroma.KeywordType, "bool", "tristate", "string", "hex", "int", "def_bool", "def_tristate"),
			statement(chroma.Keyword, "config", "menuconfig", "choice", "endchoice", "menu", "endmenu", "mainmenu",
				"if", "endif", "comment", "source", "prompt", "default", "depends on", "select", "imply", "range",
				"visible if", "optional", "modules", "help"),
			rule(`.+\n?|\n`, chroma.Text),
		},
		"expression": {
			rule(`#.*`, chroma.CommentSingle),
			rule(`"[^"\n]*"`, chroma.String),
			rule(`if\b`, chroma.Keyword),
			rule(`(0x[0-9a-fA-F]+|\d+)\b`, chroma.Number),
			rule(`\w+|[\w\W]`, chroma.Text),
		},
	}
})

// assembly is chroma's GAS with the C preprocessor. GAS alone takes each of `#|!;` to start a
// comment, which greys out directives, ARM's immediates and the rest of any `A | B`.
var assembly = chroma.MustNewLexer(&chroma.Config{
	Name:      "GAS with cpp",
	Filenames: []string{"*.S", "*.s"},
	Priority:  2,
}, func() chroma.Rules {
	rules := lexers.Get("GAS").(*chroma.RegexLexer).MustRules().Clone()
	rules["root"] = slices.Insert(rules["root"], 0,
		rule(`#[ \t]*(include|define|undef|if|ifdef|ifndef|elif|else|endif|error)\b([^/\n]|/(?![*/]))*`, chroma.CommentPreproc))
	for _, state := range []string{"directive-args", "instruction-args"} {
		rules[state] = slices.Insert(rules[state], 0,
			rule(`#(?=\S)|[|!]|[ \t]+`, chroma.Text),
			chroma.Rule{Pattern: `;`, Type: chroma.Punctuation, Mutator: chroma.Pop(1)})
	}
	return rules
})
