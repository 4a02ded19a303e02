package host

// cacheControl makes browsers ask before they reuse a file, so that removed mail
// does not live on in their caches. no-transform stops Cloudflare from rewriting
// the addresses in pages and patches.
const cacheControl = "no-cache, no-transform"

// A Site is what the files for hosts and crawlers depend on.
type Site struct {
	BaseURL, BasePath string
	HasRaw, NoIndex   bool
}

// robots is the text of robots.txt. A site that is not to be indexed still lets
// crawlers read its pages: they say "noindex", and a search engine that cannot
// see that goes on listing the addresses that it knows.
func (s Site) robots() string {
	switch {
	case s.NoIndex:
		return "User-agent: *\nDisallow: " + s.BasePath + "\nAllow: " + s.BasePath + "$\nAllow: " + s.BasePath + "*/$\nAllow: " + s.BasePath + "*.html$\n"
	case s.BaseURL != "":
		return "User-agent: *\nDisallow: " + s.BasePath + "data/\n\nSitemap: " + s.BaseURL + "sitemap.xml\n"
	}
	return "User-agent: *\nDisallow: " + s.BasePath + "data/\n"
}

// Files returns the text of the files that instruct the host and crawlers, by path.
func (h Host) Files(site Site) map[string]string {
	files := map[string]string{".nojekyll": "", "robots.txt": site.robots()}
	if !h.readsRules {
		return files
	}
	files["_headers"] = "/*\n  X-Content-Type-Options: nosniff\n  Cache-Control: " + cacheControl + "\n"
	if site.NoIndex {
		files["_headers"] += "  X-Robots-Tag: noindex\n"
	}
	if site.HasRaw { // or it would be downloaded, not shown
		for _, folder := range []string{"all", "id"} {
			files["_headers"] += "/" + folder + "/:id/raw\n  Content-Type: text/plain; charset=utf-8\n"
		}
	}
	// This spares clients that run no script lore's short form. LIST/ID/ is left
	// to 404.html, since no rule can tell it from LIST/MONTH/.
	files["_redirects"] = "/r/* /all/:splat 302\n"
	return files
}
