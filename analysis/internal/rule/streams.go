package rule

// MissingKey is found in the containers of the streams framework.
var MissingKey = define("missing-key", "A key is missing from a stream's items",
	"A processor names a key that its items do not have. The streams framework raises nothing: a test is ignored, or a key is not made. Restore the key, or change the XML to the new name.")
