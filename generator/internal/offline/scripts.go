package offline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Script is the static file that each bundle starts with.
const Script = "offline.js"

// Scripts returns a site's static files with each module that a template loads
// made into one classic script. A template is a name and a text.
func Scripts(static map[string][]byte, templates [][2]string) (map[string][]byte, error) {
	files := maps.Clone(static)
	for _, name := range slices.Sorted(maps.Keys(static)) {
		if !slices.ContainsFunc(templates, func(t [2]string) bool { return isShown(t[0]) && loadsModule(t[1], name) }) {
			continue
		}
		var err error
		if files[name], err = bundle(static, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// isShown reports whether a site on a disk uses a template.
func isShown(template string) bool {
	return template != "search.html" && template != "parts/opener.html"
}

func loadsModule(template, name string) bool {
	for _, script := range strings.Split(template, "<script")[1:] {
		if tag, _, _ := strings.Cut(script, ">"); strings.Contains(tag, "module") && strings.Contains(tag, "static/"+name) {
			return true
		}
	}
	return false
}

func bundle(static map[string][]byte, entry string) ([]byte, error) {
	fromStatic := api.Plugin{Name: "static", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(in api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(path.Dir(in.Importer), in.Path), Namespace: "static"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(in api.OnLoadArgs) (api.OnLoadResult, error) {
			if static[in.Path] == nil {
				return api.OnLoadResult{}, fmt.Errorf("there is no static/%s", in.Path)
			}
			// Each module finds the site's root from its own address.
			own := fmt.Sprintf("new URL(%q, bundleURL).href", strings.Repeat("../", strings.Count(entry, "/"))+in.Path)
			return api.OnLoadResult{Contents: new(strings.ReplaceAll(string(static[in.Path]), "import.meta.url", own))}, nil
		})
	}}
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: fmt.Sprintf("import %q; import %q;", "./"+Script, "./"+entry)},
		Bundle: true, Format: api.FormatIIFE, Plugins: []api.Plugin{fromStatic}, Charset: api.CharsetUTF8,
		Banner: map[string]string{"js": `"use strict"; { const bundleURL = document.currentScript.src;`},
		Footer: map[string]string{"js": "}"},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("static/%s cannot be made to run offline: %s; mend the script, or build without --offline", entry, result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}
