package generator

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// costQueries suit the io-uring list, on which docs/search.md measures.
var costQueries = []string{
	"deadlock", "the", "starvation", "xyzzy", "io_uring_enter", "IORING_OP_SENDMSG", "sqpoll hang",
	"memory leak buffer", "multishot OR zerocopy", "timeout -linked", "(recv OR send) bundle", "regist*", "io_*",
	`"use after free"`, `"this is not the case"`, "req->flags", "fs/io_uring.c", "s:sqpoll", `s:"fixed buffers"`,
	"f:axboe", "f:begunkov s:zerocopy", "tc:linux-fsdevel", "nq:regression", "dfn:io_uring/net.c", "dfhh:io_read",
	"dfa:io_req_complete", "dfb:kfree_rcu", "napi d:2023-01..2023-06", "is:patch d:2021-03-05", "has:attachment",
}

// A fetchCost is what a browser has asked of the host.
type fetchCost struct{ rounds, gzipped, plain int }

// BenchmarkSearchFetches counts what Chromium fetches for each query with a
// cold cache, from the built site that THREADPRESS_SITE names.
func BenchmarkSearchFetches(b *testing.B) {
	site := os.Getenv("THREADPRESS_SITE")
	if site == "" {
		b.Skip("set THREADPRESS_SITE to a built site")
	}
	browser := testenv.Browser(b).MustIgnoreCertErrors(true)
	figures := map[string][]int{}
	for _, query := range costQueries {
		first, all, status := searchCost(browser, site, query)
		fmt.Printf("%-26s %-16s first results %v, all %v\n", query, status, first, all)
		for when, cost := range map[string]fetchCost{"first": first, "all": all} {
			for unit, n := range map[string]int{"rounds": cost.rounds, "kB": cost.gzipped / 1000, "plain-kB": cost.plain / 1000} {
				figures[when+"-"+unit] = append(figures[when+"-"+unit], n)
			}
		}
	}
	for name, values := range figures {
		slices.Sort(values)
		b.ReportMetric(float64(values[len(values)/2]), "median-"+name)
		b.ReportMetric(float64(slices.Max(values)), "worst-"+name)
	}
}

// searchCost returns the cost up to the first results, and up to the exact
// count and a full page of results. Snippets are left out.
//
// The host holds every request until the browser has gone quiet, and then
// answers them all: that is a round. It speaks HTTP/2, as public hosts do.
func searchCost(browser *rod.Browser, site, query string) (first, all fetchCost, status string) {
	type request struct {
		gzipped, plain int
		release        chan struct{}
	}
	requests := make(chan request, 4096)
	host := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/all/") || strings.HasPrefix(r.URL.Path, "/id/") {
			http.NotFound(w, r)
			return
		}
		file := httptest.NewRecorder()
		http.FileServer(http.Dir(site)).ServeHTTP(file, r)
		held := request{file.Body.Len(), file.Body.Len(), make(chan struct{})}
		if !strings.HasSuffix(r.URL.Path, ".gz") {
			var packed strings.Builder
			zip := gzip.NewWriter(&packed)
			_, _ = zip.Write(file.Body.Bytes())
			_ = zip.Close()
			held.gzipped = packed.Len()
		}
		requests <- held
		select {
		case <-held.release:
			w.Header().Set("Content-Type", file.Header().Get("Content-Type"))
			_, _ = file.Body.WriteTo(w)
		case <-r.Context().Done():
		}
	}))
	host.EnableHTTP2 = true
	host.Config.ErrorLog = log.New(io.Discard, "", 0) // Chromium first refuses the certificate
	host.StartTLS()
	defer host.Close()
	private := browser.MustIncognito()
	defer private.MustClose()
	page := private.MustPage()
	go func() { _ = page.Navigate(host.URL + "/search/?q=" + url.QueryEscape(query)) }()

	for round := []request{<-requests}; ; round = nil {
		for quiet := false; !quiet; {
			select {
			case held := <-requests:
				round = append(round, held)
			case <-time.After(700 * time.Millisecond):
				quiet = true
			}
		}
		if all.rounds >= 2 {
			status = page.MustElement("#search-status").MustText()
			done := status != "" && !strings.HasSuffix(status, "…")
			if first.rounds == 0 && (done || page.MustHas(".hit")) {
				first = all
			}
			if done {
				return first, all, status
			}
		}
		all.rounds += min(1, len(round))
		for _, held := range round {
			all.gzipped, all.plain = all.gzipped+held.gzipped, all.plain+held.plain
			close(held.release)
		}
	}
}
