package frame

import (
	"strings"

	"faultline/analysis/schema"
)

// signature is one row of the table of functions: the classes of the arguments
// (see class), the rule for the result, and the functions that share both.
type signature struct {
	params string
	result resultRule
	names  string
}

var (
	toBoolean   = gives(schema.Boolean)
	toInt       = gives(schema.Int)
	toLong      = gives(schema.Long)
	toDouble    = gives(schema.Double)
	toString    = gives(schema.String)
	toBinary    = gives(schema.Binary)
	toDate      = gives(schema.Date)
	toTimestamp = gives(schema.Timestamp)
	toUnknown   = gives(schema.Unknown)
	timeWindow  = always(schema.StructOf([]schema.Column{
		{Name: "start", Type: schema.Of(schema.Timestamp)}, {Name: "end", Type: schema.Of(schema.Timestamp)},
	}))
)

var operatorSignatures = []signature{
	{"*", arithmetic, "+ - * / % mod pmod"},
	{"*", comparison, "= != <=> < <= > >= in between equal_null"},
	{"b", toBoolean, "and or not"},
	{"v", toLong, "div"},
	{"w", commonFrom(0), "& | ^"},
	{"*", toBoolean, "isnull isnotnull"},
	{"s", toBoolean, "like ilike rlike regexp regexp_like contains startswith endswith luhn_check is_valid_utf8"},
	{"*", commonFrom(0), "coalesce nvl ifnull"},
	{"o", extreme, "greatest least"},
	{"t*", commonFrom(1), "if"},
	{"*", commonFrom(1), "nvl2"},
	{"*", first, "nullifzero zeroifnull nth_value"},
	{"*", toInt, "row_number rank dense_rank ntile spark_partition_id"},
	{"o", toInt, "hash"},
	{"o", toLong, "xxhash64"},
	{"*", toDouble, "percent_rank cume_dist rand randn random pi e"},
	{"*", toLong, "monotonically_increasing_id input_file_block_start input_file_block_length grouping_id"},
	{"*", gives(schema.Byte), "grouping"},
	{"*", gives(schema.Null), "assert_true raise_error"},
	{"*", compared, "nullif"},
	{"*", shifted, "lag lead"},
	{"*", tried("+"), "try_add"},
	{"*", tried("-"), "try_subtract"},
	{"*", tried("*"), "try_multiply"},
	{"*", tried("/"), "try_divide"},
	{"*", tried("%"), "try_mod"},
}

var mathSignatures = []signature{
	{"n", toDouble, `acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot csc degrees exp expm1 hypot ln log log10
		log1p log2 pow power radians rint sec sign signum sin sinh sqrt tan tanh nanvl`},
	{"n", firstNumber, "abs negative positive ~"},
	{"n", rounded, "round bround"},
	{"n", wholeNumber, "ceil ceiling floor"},
	{"n", toBoolean, "isnan"},
	{"n", toLong, "factorial width_bucket bitmap_bit_position bitmap_bucket_number"},
	{"n", gives(schema.Byte), "bit_get getbit"},
	{"n", toString, "bin chr char space"},
	{"us", toString, "format_number"},
	{"n", shiftedBits, "shiftleft shiftright shiftrightunsigned"},
	{"K", toInt, "bit_count"},
}

var textSignatures = []signature{
	{"s", toString, `upper ucase lower lcase initcap trim ltrim rtrim btrim replace translate
		overlay substring_index split_part regexp_replace regexp_extract regexp_substr hex
		conv url_encode url_decode try_url_decode
		to_char to_varchar xpath_string quote collate collation randstr make_valid_utf8 validate_utf8 try_validate_utf8`},
	{"s*", toString, "schema_of_json schema_of_csv schema_of_xml"},
	{"ys", toString, "md5 sha sha1 sha2"},
	{"x", toString, "concat_ws"},
	{"j*", toString, "to_json"},
	{"*", toString, `format_string printf typeof to_xml uuid input_file_name version
		current_user user session_user current_database current_schema current_catalog current_timezone
		java_method reflect try_reflect schema_of_variant string`},
	{"s", toInt, `length len char_length character_length bit_length octet_length ascii instr locate position levenshtein
		find_in_set regexp_count regexp_instr xpath_int`},
	{"s", toLong, "xpath_long bitmap_count hll_sketch_estimate"},
	{"s", toDouble, "xpath_double xpath_number"},
	{"s", toBinary, "encode unbase64 unhex to_binary try_to_binary aes_encrypt aes_decrypt try_aes_decrypt hll_union"},
	{"s", arrayOf(toString), "split regexp_extract_all json_object_keys xpath"},
	{"s", arrayOf(arrayOf(toString)), "sentences"},
	{"s", gives(schema.Variant), "parse_json try_parse_json"},
	{"s*", toUnknown, "to_number try_to_number"},
	{"*", toUnknown, "variant_get try_variant_get is_variant_null to_variant_object uniform decimal"},
	{"*", decoded, "decode"},
	{"x", sequence, "concat reverse"},
	{"sn*", toString, "lpad rpad left right repeat substring substr"},
	{"z", toString, "get_json_object parse_url try_parse_url mask soundex"},
	{"y", toString, "base64"},
	{"y", toLong, "crc32"},
	{"z", toInt, "json_array_length"},
	{"z*", toUnknown, "from_json from_csv from_xml"},
	{"r*", toString, "to_csv"},
	{"n*", toString, "elt"},
	{"z", always(schema.MapOf(schema.Of(schema.String), schema.Of(schema.String))), "str_to_map"},
}

var timeSignatures = []signature{
	{"d", toInt, "year quarter month day dayofmonth dayofweek dayofyear weekday weekofyear hour minute second datediff date_diff"},
	{"d", toString, "dayname monthname"},
	{"ds", toString, "date_format"},
	{"ns", toString, "from_unixtime"},
	{"di", toDate, "date_add dateadd date_sub"},
	{"dn", toDate, "add_months"},
	{"ds", toDate, "last_day next_day trunc"},
	{"s", toDate, "to_date try_to_date current_date curdate date"},
	{"dd*", toDouble, "months_between"},
	{"ds", toLong, "unix_timestamp to_unix_timestamp"},
	{"s", toTimestamp, `to_timestamp try_to_timestamp to_timestamp_ltz current_timestamp now make_timestamp make_timestamp_ltz
		try_make_timestamp timestamp`},
	{"s", gives(schema.TimestampNTZ), "to_timestamp_ntz make_timestamp_ntz localtimestamp convert_timezone"},
	{"ds", toTimestamp, "from_utc_timestamp to_utc_timestamp"},
	{"sd", toTimestamp, "date_trunc"},
	{"sd", toLong, "timestampdiff"},
	{"sd", toUnknown, "extract date_part datepart"},
	{"*", gives(schema.Interval), "make_interval make_dt_interval make_ym_interval try_make_interval"},
	{"*", timeWindow, "window session_window"},
	{"r", toTimestamp, "window_time"},
	{"s", toBoolean, "boolean xpath_boolean"},
	{"s", toInt, "int"},
	{"s", toLong, "bigint"},
	{"s", toDouble, "double"},
	{"s", gives(schema.Float), "float xpath_float"},
	{"s", gives(schema.Short), "smallint xpath_short"},
	{"s", gives(schema.Byte), "tinyint"},
	{"s", toBinary, "binary"},
	{"T", toLong, "unix_seconds unix_millis unix_micros"},
	{"D", toInt, "unix_date"},
	{"u", toTimestamp, "timestamp_seconds"},
	{"k", toTimestamp, "timestamp_millis timestamp_micros"},
	{"n", toDate, "make_date date_from_unix_date"},
	{"snd", toTimestamp, "timestampadd"},
}

var collectionSignatures = []signature{
	{"*", arrayOf(commonFrom(0)), "array"},
	{"a*", first, "array_distinct array_compact array_sort sort_array shuffle array_insert"},
	{"a*", element, "array_max array_min get"},
	{"c*", elementAt, "element_at try_element_at"},
	{"a*", toBoolean, "exists forall"},
	{"a*", toString, "array_join"},
	{"a", toInt, "array_size"},
	{"c", toInt, "size cardinality"},
	{"a", zipped, "arrays_zip"},
	{"a*", arrayOf(last), "transform zip_with"},
	{"a*", last, "aggregate reduce"},
	{"o*", func(c *call) schema.Type { return schema.MapOf(c.arg(0), c.arg(1)) }, "map"},
	{"a", func(c *call) schema.Type { return schema.MapOf(element(c), c.arg(1).Element()) }, "map_from_arrays"},
	{"a", gives(schema.Map), "map_from_entries"},
	{"m", func(c *call) schema.Type { return schema.ArrayOf(keyType(c.arg(0))) }, "map_keys"},
	{"m", arrayOf(element), "map_values"},
	{"m", func(c *call) schema.Type { return schema.ArrayOf(schema.StructOf(entries(c.arg(0)))) }, "map_entries"},
	{"m*", first, "map_filter"},
	{"m*", func(c *call) schema.Type { return schema.MapOf(keyType(c.arg(0)), last(c)) }, "transform_values map_zip_with"},
	{"m*", func(c *call) schema.Type { return schema.MapOf(last(c), element(c)) }, "transform_keys"},
	{"*", structOfArgs, "struct"},
	{"*", namedStruct, "named_struct"},
	{"r*", withField, "withfield"},
	{"r*", dropFields, "dropfields"},
	{"*", arrayOf(toDouble), "vector_to_array"},
	{"a", gives(schema.Vector), "array_to_vector"},
	{"*I", arrayOf(first), "array_repeat"},
	{"S", arrayOf(first), "sequence"},
	{"a*", arrayOf(withElement), "array_remove array_append array_prepend"},
	{"an", first, "slice"},
	{"at", first, "filter"},
	{"a", arrayOf(sharedElement), "array_union array_intersect array_except"},
	{"a", checking(sharedElement, schema.Boolean), "arrays_overlap"},
	{"a*", checking(withElement, schema.Boolean), "array_contains"},
	{"a*", checking(withElement, schema.Long), "array_position"},
	{"m*", checking(withElement, schema.Boolean), "map_contains_key"},
	{"m", first, "map_concat"},
	{"A", element, "flatten"},
}

var aggregateSignatures = []signature{
	{"*", toLong, "count approx_count_distinct regr_count"},
	{"b", toLong, "count_if"},
	{"q", sum, "sum try_sum"},
	{"o", first, "min max"},
	{"*", first, "first last first_value last_value any_value mode"},
	{"q", average, "avg mean try_avg"},
	{"n", toDouble, `stddev std stddev_samp stddev_pop variance var_samp var_pop skewness kurtosis corr covar_pop covar_samp
		median product regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy percentile_cont percentile_disc`},
	{"n*", percentile(toDouble), "percentile"},
	{"p*", percentile(firstNumber), "percentile_approx approx_percentile"},
	{"*", arrayOf(first), "collect_list array_agg"},
	{"b", toBoolean, "any some every bool_and bool_or"},
	{"s", toString, "listagg string_agg"},
	{"*", toBinary, "count_min_sketch hll_sketch_agg hll_union_agg bitmap_construct_agg bitmap_or_agg"},
	{"*", toUnknown, "histogram_numeric schema_of_variant_agg approx_top_k"},
	{"o", arrayOf(first), "collect_set"},
	{"*o", first, "min_by max_by"},
	{"k", first, "bit_and bit_or bit_xor"},
}

var generators = []struct {
	params   string
	generate func(c *call) []schema.Column
	names    string
}{
	{"c", explode, "explode explode_outer"},
	{"c", posexplode, "posexplode posexplode_outer"},
	{"R", inline, "inline inline_outer"},
	{"*", stack, "stack"},
	{"z", jsonTuple, "json_tuple"},
	{"*", variantEntries, "variant_explode variant_explode_outer"},
}

// plainNames are the functions whose automatic names are known to the letter.
// Others may show a default argument, as first(x) once did.
const plainNames = `count sum avg mean min max stddev stddev_samp stddev_pop variance var_samp var_pop skewness kurtosis
	corr covar_pop covar_samp median collect_list collect_set approx_count_distinct round bround abs sqrt upper lower
	length concat coalesce year month dayofmonth dayofweek hour minute datediff isnan`

var functions = map[string]*function{}

// The table is filled here because its rules evaluate expressions, which in
// turn look functions up.
func init() {
	add := func(names string, fn function) {
		for name := range strings.FieldsSeq(names) {
			own := fn
			functions[name] = &own
		}
	}
	for _, group := range [][]signature{operatorSignatures, mathSignatures, textSignatures, timeSignatures, collectionSignatures} {
		for _, row := range group {
			add(row.names, function{params: row.params, result: row.result})
		}
	}
	for _, row := range aggregateSignatures {
		add(row.names, function{params: row.params, result: row.result, aggregate: true})
	}
	for _, row := range generators {
		add(row.names, function{params: row.params, generate: row.generate})
	}
	for name := range strings.FieldsSeq(plainNames) {
		functions[name].plainName = true
	}
}
