// Package testenv gives tests the outside programs that they hold the site
// against: a browser, a static host, and tools such as b4 and nginx.
//
// A test that needs a missing program is skipped, so that "go test ./..."
// passes on any machine. When CI is set it fails instead, so that nothing is
// skipped unnoticed.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// Need returns the path of a program, and ends the test if there is none.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program)
	}
	return path
}

// NodeModule returns the path of a file or folder among the npm packages that
// .ci/run installs, such as "axe-core/axe.min.js" or ".bin/html-validate", and
// ends the test if there is none.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "../../../.ci/node_modules", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, name+` (run "npm ci" in .ci)`)
	}
	return path
}

// Missing ends a test that cannot run without what. It skips, or fails in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI may not skip a test", what)
	}
	t.Skipf("%s is not installed", what)
}

// Browser starts a headless Chromium that can reach only this machine, and
// stops it when the test ends.
func Browser(t testing.TB) *rod.Browser {
	t.Helper()
	path, found := launcher.LookPath()
	if !found {
		Missing(t, "chromium")
	}
	chromium := launcher.New().Bin(path).Leakless(false).
		NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost").
		// These start a process for each page, which is most of a test's time.
		Append("disable-features", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "SpareRendererForSitePerProcess", "RenderDocument")
	address, err := chromium.Launch()
	if err != nil {
		t.Fatalf("starting %s: %v", path, err)
	}
	browser := rod.New().ControlURL(address)
	if err := browser.Connect(); err != nil {
		chromium.Kill()
		t.Fatalf("connecting to %s: %v", path, err)
	}
	t.Cleanup(func() {
		if browser.Close() != nil {
			chromium.Kill()
		}
		chromium.Cleanup()
	})
	return browser
}
