package pipermail

import (
	"crypto/sha1" // Mailman names folders with it
	"encoding/hex"
)

// ScrubbedFolder is the name that Mailman gives the folder for a message's parts.
func ScrubbedFolder(id string) string {
	sum := sha1.Sum([]byte("<" + id + ">"))
	return hex.EncodeToString(sum[:2]) + hex.EncodeToString(sum[18:])
}
