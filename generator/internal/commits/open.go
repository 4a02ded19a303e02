package commits

import (
	"context"

	"github.com/threadpress/threadpress/generator/internal/commits/repository"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// Repositories are those of the settings, in their order, with their refs as they were when opened.
type Repositories []*repository.Repository

// OpenRepositories opens a site's repositories. The result must be closed.
func OpenRepositories(ctx context.Context, s settings.Settings) (all Repositories, err error) {
	for _, config := range s.Repos {
		var repo *repository.Repository
		if err = config.CheckFetched(); err == nil {
			repo, err = repository.Open(ctx, config.Path)
		}
		if err != nil {
			all.Close()
			return nil, err
		}
		all = append(all, repo)
	}
	return all, nil
}

// Key is a hash of their histories, which the refs stand for.
func (all Repositories) Key() state.Key {
	var keys []state.Key
	for _, repo := range all {
		keys = append(keys, state.KeyOf(repo.Head), state.Snapshot(repo.Refs), state.Snapshot(repo.Shallow))
	}
	return state.KeyOf(keys)
}

// Close ends the git processes.
func (all Repositories) Close() {
	for _, repo := range all {
		repo.Close()
	}
}
