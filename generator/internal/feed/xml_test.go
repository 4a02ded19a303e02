package feed

import (
	"encoding/xml"
	"strings"
	"testing"
)

func wantXML(t *testing.T, got []byte, want string) {
	t.Helper()
	if want = xml.Header + strings.NewReplacer("\n", "", "\t", "").Replace(want) + "\n"; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// The IDs are the first 16 bytes of the SHA-1 of "a", "b" and "c". The mail is invented.
func TestAtom(t *testing.T) {
	f := Feed{Name: "a", Title: "Kiln & glaze", Self: "new.atom", Page: "./?a&b", Entries: []Entry{
		{MessageID: "c", Link: "c/", ParentID: "b", ParentLink: "b/", Title: "Bad \x1b\xff\uffff", Author: "Ada", Address: "ada@example.org", Date: 60, FullText: "a < b\nc"},
		{MessageID: "b", Link: "b/", ParentID: "a", Title: "No text", Author: "Bo", Address: "<hidden>"},
	}}
	wantXML(t, f.Append(nil), `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0">
		<id>urn:uuid:86f7e437-faa5-a7fc-e15d-1ddcb9eaeaea</id><title>Kiln &amp; glaze</title><updated>1970-01-01T00:01:00Z</updated>
		<link rel="self" href="new.atom"></link><link href="./?a&amp;b"></link>
		<entry>
			<id>urn:uuid:84a51684-1ba7-7a5b-4648-de2cd0dfcb30</id><title>Bad `+"\ufffd\ufffd\ufffd"+`</title><updated>1970-01-01T00:01:00Z</updated>
			<author><name>Ada</name><email>ada@example.org</email></author><link href="c/"></link>
			<thr:in-reply-to ref="urn:uuid:e9d71f5e-e7c9-2d6d-c9e9-2ffdad17b8bd" href="b/"></thr:in-reply-to>
			<content type="html">&lt;pre style=&#34;white-space:pre-wrap&#34;&gt;a &amp;lt; b&#xA;c&lt;/pre&gt;</content>
		</entry>
		<entry>
			<id>urn:uuid:e9d71f5e-e7c9-2d6d-c9e9-2ffdad17b8bd</id><title>No text</title><updated>1970-01-01T00:00:00Z</updated>
			<author><name>Bo</name></author><link href="b/"></link>
			<thr:in-reply-to ref="urn:uuid:86f7e437-faa5-a7fc-e15d-1ddcb9eaeaea"></thr:in-reply-to>
			<summary></summary>
		</entry>
	</feed>`)
}

func TestSitemaps(t *testing.T) {
	wantXML(t, Sitemap("https://example.org/", []string{"", "a&b/"}), `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
		<url><loc>https://example.org/</loc></url><url><loc>https://example.org/a&amp;b/</loc></url>
	</urlset>`)
	wantXML(t, SitemapIndex("https://example.org/", []string{"1.xml"}), `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
		<sitemap><loc>https://example.org/1.xml</loc></sitemap>
	</sitemapindex>`)
}
