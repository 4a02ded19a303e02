package render

import (
	"bytes"
	"context"
	"html/template"
	"net/url"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/cache"
)

// fixedJobs returns the jobs for the files that do not depend on the mail.
func (s *Site) fixedJobs() []Job {
	help := head{at: place{url: "help/"}, title: "Help", description: "Keys, links, feeds and search in this archive."}
	jobs := []Job{
		s.pageJob("help.html", help, "", pageData{}),
		s.notFoundJob(),
		fileJob(".nojekyll", nil),
		fileJob("robots.txt", []byte(s.robots())),
	}
	for _, p := range s.Pages {
		h := head{at: place{url: p.URL}, title: p.Title, description: p.Description}
		jobs = append(jobs, s.pageJob("page.html", h, string(p.Content), pageData{"Content": p.Content}))
	}
	for name, data := range s.theme.static {
		jobs = append(jobs, fileJob("static/"+name, data))
	}
	if s.Host == "netlify" || s.Host == "cloudflare-pages" {
		jobs = append(jobs, fileJob("_headers", []byte(s.headers())), fileJob("_redirects", []byte(redirects)))
	}
	return jobs
}

// SearchJob returns the job for the search page, which carries the index's manifest.
func (s *Site) SearchJob(manifest string) Job {
	h := head{at: place{url: "search/"}, title: "Search", description: "Search " + s.Title + ".", noIndex: true}
	return s.pageJob("search.html", h, manifest, pageData{"Index": manifest})
}

// pageJob is the job for a page that depends only on content.
func (s *Site) pageJob(name string, h head, content string, data pageData) Job {
	return Job{Key: new(cache.Sum).String(name, h.at.url, content).Key(), Run: func(_ context.Context, write Write) error {
		return s.writePage(write, name, h, data)
	}}
}

// notFoundJob writes 404.html. It is served at any depth, so it carries its
// style, and the script that finds the site's root.
func (s *Site) notFoundJob() Job {
	script, style := string(s.theme.static["404.js"]), string(s.theme.static["404.css"])
	return Job{Key: new(cache.Sum).String("404", script, style).Key(), Run: func(_ context.Context, write Write) error {
		// Browsers hash what they have parsed, which has no CR.
		script, style := strings.ReplaceAll(script, "\r\n", "\n"), strings.ReplaceAll(style, "\r\n", "\n")
		var w markup
		s.writeMeta(&w, head{title: "Page not found"}, "default-src 'self';base-uri 'none';script-src 'self' "+hashSource(script)+";style-src "+hashSource(style))
		w.raw("<meta name=robots content=noindex><style>" + style + "</style><script type=module>" + script + "</script>")
		var page bytes.Buffer
		data := pageData{"Site": &s.Settings, "BasePath": s.basePath(), "Head": template.HTML(w.html)} // the theme's own files
		if err := s.theme.execute(&page, "404.html", data); err != nil {
			return err
		}
		return write("404.html", page.Bytes())
	}}
}

// basePath is the path of the site's root on its host, as far as it is known.
func (s *Site) basePath() string {
	if base, err := url.Parse(s.BaseURL); err == nil && base.Path != "" {
		return base.EscapedPath()
	}
	return "/"
}

func (s *Site) robots() string {
	text := "User-agent: *\nDisallow: " + s.basePath() + "data/\n"
	if s.BaseURL != "" {
		text += "\nSitemap: " + s.BaseURL + "sitemap.xml\n"
	}
	return text
}

// headers is for Netlify and Cloudflare Pages, which would have raw mail downloaded, not shown.
func (s *Site) headers() string {
	text := "/*\n  X-Content-Type-Options: nosniff\n"
	if s.hasRaw() {
		for _, folder := range []string{"all", "id"} {
			text += "/" + folder + "/:id/raw\n  Content-Type: text/plain; charset=utf-8\n"
		}
	}
	return text
}

// redirects spares clients that run no script lore's short form. LIST/ID/ is
// left to 404.html, since no rule can tell it from LIST/MONTH/.
const redirects = "/r/* /all/:splat 302\n"
