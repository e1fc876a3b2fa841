package impact_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/impact"
)

func TestAssessSpreads(t *testing.T) {
	for _, tc := range []struct {
		name      string
		kind      compat.ChangeKind
		consumers []impact.Consumer
		want      []string
	}{
		{"by the shortest chain", compat.Absent,
			[]impact.Consumer{job("a", "sales", "x"), job("b", "x", "y"), job("c", "y z", ""), job("d", "sales", "z")},
			[]string{"a wrong_results [] []", "d wrong_results [] []", "b upstream [a b] [x]", "c upstream [d c] [z]"}},
		{"once round a cycle", compat.Absent,
			[]impact.Consumer{job("a", "sales z", "x"), job("b", "x z", "y"), job("c", "y", "z")},
			[]string{"a wrong_results [] []", "b upstream [a b] [x]", "c upstream [a b c] [x y]"}},
		{"but not from info", compat.Returned,
			[]impact.Consumer{job("a", "sales", "x"), job("b", "x", "")},
			[]string{"a info [] []"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := amountAbsent(t)
			s.Absences[0].Kind = tc.kind
			var got []string
			for _, i := range impact.Assess(s, tc.consumers) {
				got = append(got, fmt.Sprintf("%s %s %v %v", i.Consumer, i.Severity, i.Chain, i.Via))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("impact (-want +got):\n%s", diff)
			}
		})
	}
}

// chain has consumer i read the source si and write the next.
func chain(length int) []impact.Consumer {
	consumers := []impact.Consumer{job("c00000", "sales", "s1")}
	for i := 1; i < length; i++ {
		consumers = append(consumers, job(fmt.Sprintf("c%05d", i), fmt.Sprint("s", i), fmt.Sprint("s", i+1)))
	}
	return consumers
}

func TestAssessShortensLongChains(t *testing.T) {
	got := impact.Assess(amountAbsent(t), chain(10_000))
	for i, want := range map[int]string{
		8:    "[c00000 c00001 c00002 c00003 c00004 c00005 c00006 c00007 c00008] [s1 s2 s3 s4 s5 s6 s7 s8]",
		9:    "[c00000 c00001 c00002 c00003 … 2 more … c00006 c00007 c00008 c00009] [s1 s2 s3 s4 s6 s7 s8 s9]",
		9999: "[c00000 c00001 c00002 c00003 … 9992 more … c09996 c09997 c09998 c09999] [s1 s2 s3 s4 s9996 s9997 s9998 s9999]",
	} {
		if got := fmt.Sprint(got[i].Chain, got[i].Via); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func BenchmarkAssess(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		var readers []impact.Consumer
		for i := range count {
			readers = append(readers, reader(fmt.Sprintf("c%05d", i), 0, "amount"))
		}
		for shape, consumers := range map[string][]impact.Consumer{"chain": chain(count), "readers": readers} {
			b.Run(fmt.Sprintf("%s/%d", shape, count), func(b *testing.B) {
				s := amountAbsent(b)
				for b.Loop() {
					impact.Assess(s, consumers)
				}
			})
		}
	}
}
