package patch

// FingerprintOf returns the fingerprint of the diffs that [Parse] found in a text.
func FingerprintOf(text string, files []File) (p Fingerprint) {
	for _, f := range files {
		p.addFile(text, f)
	}
	return p
}
