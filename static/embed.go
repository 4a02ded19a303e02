// Package static holds the built-in styles and scripts.
package static

import "embed"

// Files are the files of a site's static folder.
//
//go:embed *.css *.js *.svg diff/*.js packed/*.js page/*.js search/*.js styles/*.css
var Files embed.FS
