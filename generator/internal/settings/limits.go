package settings

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// ambiguousSize matches a separator that some write for thousands and others for fractions.
var ambiguousSize = regexp.MustCompile(`,\d{0,2}(\D|$)|,\d{4}|^\s*[1-9]\d{0,2}[.,]\d{3}\s*[A-Za-z]`)

// maxBytes reads max_bytes. It is 0 if that is not set.
func (c Config) maxBytes() (int64, error) {
	if c.MaxBytes == "" {
		return 0, nil
	}
	size, err := humanize.ParseBytes(strings.Join(strings.Fields(c.MaxBytes), ""))
	if err != nil || size == 0 || size > math.MaxInt64/1000 || ambiguousSize.MatchString(c.MaxBytes) {
		return 0, badSetting("max_bytes", "max_bytes = %q is not a clear size; write it like \"750 MB\" or \"1.5 GB\"", c.MaxBytes)
	}
	return int64(size), nil
}

func (c Config) checkLimits() error {
	if c.MaxFiles < 0 {
		return badSetting("max_files", "max_files is %d; give a number of files, or leave it out for no limit", c.MaxFiles)
	}
	_, err := c.maxBytes()
	return err
}

// forOffline returns c without what needs a server. A disk is no host, so the site's
// config serves as it is for an offline copy.
func (c Config) forOffline() (Config, error) {
	switch layout := route.LayoutNamed(c.Layout); {
	case layout.Packed:
		return c, badSetting("layout", "a browser cannot unpack the %s layout from a disk; with --offline, give --layout compact or full", c.Layout)
	case layout == route.Auto:
		c.Layout = route.Full.Name
	}
	c.Host, c.Search = "", new(false)
	return c, nil
}

// limits returns what the site must fit. c must have been checked.
func (c Config) limits() host.Footprint {
	lower := func(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }
	limits := host.Named(c.Host).Limits
	bytes, _ := c.maxBytes()
	limits.Bytes, limits.Files = lower(limits.Bytes, bytes), lower(limits.Files, int64(c.MaxFiles))
	return limits
}
