package settings

import "slices"

// NamedMessages returns each entry that names a message, by its ID or a link.
func (s Settings) NamedMessages() (entries []string) {
	s.Renaming(func(entry string) string {
		entries = append(entries, entry)
		return entry
	})
	return entries
}

// Renaming returns s with each entry that names a message as rename spells it.
func (s Settings) Renaming(rename func(entry string) string) Settings {
	lines := map[string]int{}
	s.Privacy.Remove, s.Privacy.Edits = slices.Clone(s.Privacy.Remove), slices.Clone(s.Privacy.Edits)
	for i, entry := range s.Privacy.Remove {
		if s.Privacy.Remove[i] = rename(entry); s.RemoveFile.Lines[entry] > 0 {
			lines[s.Privacy.Remove[i]] = s.RemoveFile.Lines[entry]
		}
	}
	for i := range s.Privacy.Edits {
		edit := &s.Privacy.Edits[i]
		if edit.Message = rename(edit.Message); edit.Parent != "" {
			edit.Parent = rename(edit.Parent)
		}
	}
	s.RemoveFile.Lines = lines
	return s
}
