package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFetch runs the scripts in testdata/fetch. $URL serves their folder www.
// While a file NAME.stall exists, a request for NAME gets the start of the file
// and then nothing, and the file "stalled" appears.
func TestFetch(t *testing.T) {
	params := scriptParams(t, "testdata/fetch")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		www := filepath.Join(env.WorkDir, "www")
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name := filepath.Join(www, r.URL.Path)
			if _, err := os.Stat(name + ".stall"); err != nil || r.Method != http.MethodGet {
				http.FileServer(http.Dir(www)).ServeHTTP(w, r)
				return
			}
			text, _ := os.ReadFile(name)
			_, _ = w.Write(text)
			_ = http.NewResponseController(w).Flush()
			_ = os.WriteFile(filepath.Join(env.WorkDir, "stalled"), []byte(r.UserAgent()), 0o666)
			<-r.Context().Done()
		}))
		env.Defer(server.Close)
		env.Setenv("URL", server.URL)
		return setup(env)
	}
	testscript.Run(t, params)
}
