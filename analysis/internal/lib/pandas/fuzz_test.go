package pandas_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"faultline/analysis/internal/lib/pandas"
)

var (
	receivers = strings.Fields(`df df df x x x pd np df.age df.kind df.kind.str df[[]] df.values df.columns df.dtypes df.loc df.iloc other
		df.groupby('kind') df.groupby('kind').age df.age.rolling(2) df.plot Ridge() StandardScaler() make_pipeline(x,Ridge()) make_column_transformer((x,x)) sk`)
	arguments = strings.Fields(`'age' 'kind' 'gone' '' 'age>1' 'a=age' ['age','kind'] [] [[]] () {} {'age':'sum'} {'age':[]} 0 1 -1 99 1.5 True None df x df.age
		df[[]] df.values df.columns other acme.value lambda:1 len slice(1,9) [df,other] [df.age] [0,7] *acme.values 'trees.csv' StandardScaler()`)
	keywords = strings.Fields(`axis columns index on how by inplace values usecols names dtype key value level subset keys include expand left_on func id_vars prefix`)
	more     = strings.Fields(`fit transform predict fit_transform get_feature_names_out c_ where concatenate array sum select train_test_split cross_val_score split extract`)
)

// randomCalls writes calls of all that has a rule, on any receiver and with any arguments.
func randomCalls(seed uint64) string {
	random, names := rand.New(rand.NewPCG(seed, 0)), append(pandas.FollowedNames(), more...)
	one := func(of []string) string { return of[random.IntN(len(of))] }
	code := prelude + "import acme\nimport sklearn.model_selection as sk\nfrom sklearn.linear_model import Ridge\nfrom sklearn.preprocessing import StandardScaler\n" +
		"from sklearn.pipeline import make_pipeline\nfrom sklearn.compose import make_column_transformer\nother = pd.read_csv('elsewhere.csv')\nx = df\n"
	for range 200 {
		var args []string
		for range random.IntN(3) {
			args = append(args, one(arguments))
		}
		for range random.IntN(3) {
			args = append(args, one(keywords)+"="+strings.TrimPrefix(one(arguments), "*"))
		}
		switch key := strings.TrimPrefix(one(arguments), "*"); random.IntN(8) {
		case 0:
			code += fmt.Sprintf("x = %s[%s]\n", one(receivers), key)
		case 1:
			code += fmt.Sprintf("%s[%s, %s] = x\ndf = pd.read_csv('trees.csv')\n", one(receivers), key, strings.TrimPrefix(one(arguments), "*"))
		default:
			code += fmt.Sprintf("x = %s.%s(%s)\n", one(receivers), one(names), strings.Join(args, ", "))
		}
	}
	return code
}

// FuzzCalls holds that no call, however wrong, makes Faultline itself fail.
func FuzzCalls(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) { checkRuns(t, randomCalls(seed)) })
}

// FuzzFormula holds the same for the text of a formula.
func FuzzFormula(f *testing.F) {
	for _, seed := range []string{"height ~ age", "np.log(age) + plot ~ C(kind, Treatment('oak')):Q('age') - 1", "~", "age ~ I(1 < plot < 2) + Q('')", " a ~\n b[0]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		checkRuns(t, fmt.Sprintf("%simport statsmodels.formula.api as smf\nsmf.ols(%q, df).fit().predict(df).to_csv('out.csv')\n", prelude, formula))
	})
}

func checkRuns(t *testing.T, code string) {
	t.Helper()
	for _, finding := range check(t, map[string]string{"job.py": code}).Graph.Findings {
		if strings.Contains(finding.Message, "Faultline failed") {
			t.Error(finding.Message)
		}
	}
}
