package filetype

import (
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
)

func nameOf(l chroma.Lexer) string {
	if l == nil {
		return ""
	}
	return l.Config().Name
}

func TestForFile(t *testing.T) {
	for want, files := range map[string]string{
		"C":                "a.c include/a.h foo.c.orig config.h.in a.c~ a.xpm Makefile.c",
		"C++":              "a.cc a.cpp a.hh a.C",
		"Kconfig":          "Kconfig lib/Kconfig.debug",
		"Makefile":         "Makefile Kbuild Makefile.am Makefile.in scripts/Makefile.lib a.mk GNUmakefile",
		"GAS with cpp":     "entry.S a.s",
		"Devicetree":       "a.dts a.dtsi a.dtso",
		"Bash":             "a.sh configure configure.ac board_defconfig .bash_profile",
		"Perl":             "a.pl A.pm a.t a.raku",
		"PHP":              "a.php a.php5",
		"CMake":            "CMakeLists.txt a.cmake",
		"Meson":            "meson.build meson_options.txt",
		"Groff":            "man/open.2",
		"TypeScript":       "a.ts a.d.ts",
		"R":                "a.R a.r",
		"reStructuredText": "index.rst",
		"":                 "README a.txt a.unknown /dev/null . a.c/ORIG " + strings.Repeat("a.", 200) + "c",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := nameOf(ForFile(file)); got != want {
				t.Errorf("ForFile(%q) = %q, want %q", file, got, want)
			}
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]string{"C": "C", "golang": "Go", "yml": "YAML", "nothing": "", "": ""} {
		if got := nameOf(Named(name)); got != want {
			t.Errorf("Named(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestPreferredLexersExist(t *testing.T) {
	for name := range preferred {
		if got := nameOf(Named(name)); got != name {
			t.Errorf("no lexer is called %q; the nearest is %q", name, got)
		}
	}
}
