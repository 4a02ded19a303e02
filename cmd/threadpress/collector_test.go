package main

import "testing"

func TestCollectorHeadroom(t *testing.T) {
	for liveMB, wantMB := range map[int64]int64{4: 170, 100: 170, 200: 270, 1000: 750, 4000: 800} {
		percent, limit := collectorSettings(liveMB << 20)
		if got := min(liveMB*int64(percent)/100, limit>>20-liveMB); got != wantMB {
			t.Errorf("%d MB live leaves %d MB of room, want %d", liveMB, got, wantMB)
		}
	}
}

func TestSettingsForASmallHeapBoundALargerOne(t *testing.T) {
	if _, limit := collectorSettings(6 << 20); limit > 250<<20 {
		t.Errorf("the limit is %d MB", limit>>20)
	}
}
