package patch

import "strings"

// IsReview reports whether a trailer, or its name alone, approves of a patch.
func IsReview(trailer string) bool {
	name, _, _ := strings.Cut(trailer, ":")
	return strings.EqualFold(name, "Reviewed-by") || strings.EqualFold(name, "Acked-by") || strings.EqualFold(name, "Tested-by")
}

// IsNack reports whether a trailer, or its name alone, rejects a patch: Nacked-by,
// NAKed-by and their like.
func IsNack(trailer string) bool {
	name, _, _ := strings.Cut(trailer, ":")
	switch strings.ToLower(name) {
	case "nacked-by", "naked-by", "nack-by", "nak-by", "nakked-by", "not-acked-by", "rejected-by":
		return true
	}
	return false
}
