package generator_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/threadpress/threadpress/generator"
)

// This builds a site from two invented mails, and then brings it up to date.
func Example() {
	const mbox = `From mira@example.org Fri Mar  1 10:00:00 2024
From: Mira <mira@example.org>
Subject: Which cone?
Message-ID: <question@example.org>

It is for porcelain.

From tobin@example.org Fri Mar  1 11:00:00 2024
From: Tobin <tobin@example.org>
Subject: Re: Which cone?
Message-ID: <answer@example.org>
In-Reply-To: <question@example.org>

Ten.
`
	dir, err := os.MkdirTemp("", "threadpress-example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	mail := filepath.Join(dir, "kiln.mbox")
	if err := os.WriteFile(mail, []byte(mbox), 0o666); err != nil {
		log.Fatal(err)
	}

	// LoadConfig gives a Config too, from a site.toml.
	config := generator.Config{
		Title:    "Kiln talk",
		Sources:  []string{mail},
		Output:   filepath.Join(dir, "public"),
		CacheDir: filepath.Join(dir, "cache"),
	}
	result, err := generator.Build(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Lists, result.Messages, "messages in", result.Threads, "thread")

	result, err = generator.Build(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("a second build writes", result.Written, "files")

	// Output:
	// [kiln] 2 messages in 1 thread
	// a second build writes 0 files
}
