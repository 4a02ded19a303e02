package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// configName matches what editors, browsers and slips make of "site.toml", but no backup of it.
	configName = regexp.MustCompile(`(?i)^\s*[._]?(sites?|threadpress)( ?\(\d+\))?\s*(\.(toml|tml|txt|rtf|conf|ya?ml))+\s*$`)
	// guessedName matches the names that other programs give their configs.
	guessedName = regexp.MustCompile(`(?i)^(site|(config|settings)(\.toml)?)(\.txt)?$`)
	privacyKey  = regexp.MustCompile(`(?m)^[^\w#\n]*(remove\w*|addresses|anonymise|since|until|\[\[edit\]\])[ \t]*(=|:|\r?$)`)
)

// unreadConfigs warns of the files that an owner may take for the config, while a
// build reads the usual one or, if it is given sources, none. That is what the
// sources ask for, so it then warns only of those that keep something private.
func unreadConfigs(usual string, isRead bool) (warnings []string) {
	read, _ := os.Stat(usual) // nil is the same as no file
	for _, dir := range []string{".", filepath.Dir(usual)} {
		entries, _ := os.ReadDir(dir) // a folder that is missing has none
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !configName.MatchString(entry.Name()) && (!guessedName.MatchString(entry.Name()) || !keepsPrivate(path)) {
				continue
			}
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || isRead && os.SameFile(info, read) {
				continue
			}
			switch {
			case isRead && (strings.Contains(strings.ToLower(path), ".toml") || keepsPrivate(path)):
				warnings = append(warnings, fmt.Sprintf("%s is not read; move its keys to %s, or give it with -c", path, usual))
			case keepsPrivate(path):
				warnings = append(warnings, fmt.Sprintf("%s removes or hides mail, but is not read, because a source is named; give it with -c", path))
			}
		}
	}
	return warnings
}

func keepsPrivate(path string) bool {
	text, _ := os.ReadFile(path) // one that cannot be read tells nothing
	// Without its NULs, UTF-16 spells the keys as ASCII does.
	return privacyKey.Match(bytes.ReplaceAll(text, []byte{0}, nil))
}
