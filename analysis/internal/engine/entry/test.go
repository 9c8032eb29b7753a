package entry

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// Tests are no jobs: they feed code with made-up frames, and with wrong ones on purpose.

// IsTest reports whether a file uses a test framework, or is named and written as a test is.
func IsTest(file, text string) bool {
	name := path.Base(file)
	marks := pythonTestMarks
	if ending := path.Ext(name); ending == ".java" || ending == ".scala" {
		marks = jvmTestMarks
	} else if ending != ".py" {
		marks = slices.Concat(jvmTestMarks, pythonTestMarks)
	}
	return words.AnyIn(text, marks...) || strings.Contains(file, "/test/") && jvmTest().MatchString(file) || name == "conftest.py" ||
		testName().MatchString(name) && words.AnyIn(text, "def test", "class Test", "assert")
}

// LiesAmongTests reports whether a file is taken for a test by its place alone. One that trains a model
// may be there since it tests the model.
func LiesAmongTests(file, text string) bool {
	return catalog.InTestFolder(file) && !words.AnyIn(text, "Pipeline(", "PipelineModel", "{{ ref(", "{{ source(")
}

var (
	jvmTestMarks    = []string{"import org.junit", "org.scalatest", "import org.testng", "org.specs2", "import munit"}
	pythonTestMarks = []string{
		"import pytest", "from pytest", "import unittest", "from unittest import Test", "from unittest.mock", "from unittest import mock",
		"django.test", "import chispa", "from chispa", "NutterFixture",
	}
	jvmTest  = lazy.Pattern(`(?:^|/)src[\w.-]*/test/.*(?:Suite|Suites|Spec|Test|Tests)(?:Base|Trait|Utils?)?\.(?:java|scala)$`)
	testName = lazy.Pattern(`(?i)^tests?[_-]|[_-]tests?\.|unit_?tests?`)
)
