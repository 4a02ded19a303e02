package feed

import "encoding/xml"

// SitemapURLs is the most that one sitemap may hold.
const SitemapURLs = 50_000

// Sitemap returns the sitemap of some pages, given relative to base.
func Sitemap(base string, urls []string) []byte {
	return appendXML(nil, struct {
		XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Pages   []location `xml:"url"`
	}{Pages: locations(base, urls)})
}

// SitemapIndex returns the index of some sitemaps, given relative to base.
func SitemapIndex(base string, urls []string) []byte {
	return appendXML(nil, struct {
		XMLName  xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 sitemapindex"`
		Sitemaps []location `xml:"sitemap"`
	}{Sitemaps: locations(base, urls)})
}

type location struct {
	URL string `xml:"loc"`
}

func locations(base string, urls []string) []location {
	all := make([]location, len(urls))
	for i, url := range urls {
		all[i].URL = base + url
	}
	return all
}
