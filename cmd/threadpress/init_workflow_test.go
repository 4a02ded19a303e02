package main

import "testing"

func TestPublicURL(t *testing.T) {
	const plain = "https://git.example.org/ada/threadpress.git"
	for remote, want := range map[string]string{
		plain: plain,
		"https://ada:token@git.example.org/ada/threadpress.git?token=x": plain,
		"git@git.example.org:ada/threadpress.git":                       plain,
		"ssh://git@git.example.org:2222/ada/threadpress.git":            plain,

		"": "", "/srv/threadpress.git": "", "../threadpress": "", `C:\src\threadpress`: "", "file://git.example.org/x": "",
		"work:threadpress": "", "http://localhost/threadpress": "", "http://127.0.0.1:3000/threadpress": "",
	} {
		if got := publicURL(remote); got != want {
			t.Errorf("%q gives %q, want %q", remote, got, want)
		}
	}
}
