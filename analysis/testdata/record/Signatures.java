import java.util.*;
import java.util.stream.*;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prints which types of column Spark's analyser lets each built-in function take. frame/signatures.go explains the lines. */
public class Signatures {
  static final String LETTERS = "yiLfDsbdtnxvSIARmr";
  static final String[] TYPES = {
    "smallint", "int", "bigint", "double", "decimal(10,2)", "string", "boolean", "date", "timestamp", "timestamp_ntz", "binary",
    "interval day to second", "array<string>", "array<int>", "array<array<int>>", "array<struct<a:int,b:int>>", "map<string,int>", "struct<a:int,b:int>",
  };
  static final List<String> COLUMNS = LETTERS.chars().mapToObj(letter -> "c" + LETTERS.indexOf(letter)).toList();
  static final List<String> CONSTANTS = List.of("1", "'1'", "'YEAR'", "'a INT'", "'utf-8'", "'1 day'", "0.5", "true", "'999'", "X'00'");
  static final int MOST_ARGUMENTS = 6, MOST_SEEDS = 4;

  final SparkSession spark;
  final String name;
  final Map<List<String>, Boolean> tried = new HashMap<>();
  String over = "", failure = "";

  Signatures(SparkSession spark, String name) {
    this.spark = spark;
    this.name = name;
  }

  static List<String> columns(String letters) {
    return letters.chars().mapToObj(letter -> COLUMNS.get(LETTERS.indexOf(letter))).toList();
  }

  boolean accepts(List<String> arguments) {
    return tried.computeIfAbsent(List.copyOf(arguments), this::analyse);
  }

  boolean analyse(List<String> arguments) {
    try {
      spark.sql("SELECT `" + name + "`(" + String.join(", ", arguments) + ")" + over + " FROM t").schema();
      return true;
    } catch (Exception | AssertionError | LinkageError e) {
      failure = e instanceof SparkThrowable thrown ? String.valueOf(thrown.getCondition()) : "";
      if (failure.equals("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE") && over.isEmpty()) {
        over = " OVER (ORDER BY c1)";
        return analyse(arguments);
      }
      return false;
    }
  }

  /** Some calls that are accepted, each with another first argument. */
  List<List<String>> seeds(int count) {
    List<List<String>> seeds = new ArrayList<>();
    for (String first : Stream.concat(columns("sSidmbrxtI").stream(), CONSTANTS.stream().limit(3)).toList()) {
      List<String> later = Stream.of(List.of(first), columns("is"), CONSTANTS).flatMap(List::stream).toList();
      later.stream().flatMap(second -> later.stream().map(rest -> IntStream.range(0, count).mapToObj(i -> i == 0 ? first : i == 1 ? second : rest).toList()))
          .filter(this::accepts).findFirst().ifPresent(seeds::add);
      if (seeds.size() == MOST_SEEDS) break;
    }
    return seeds;
  }

  /** Tries each type in each place of a seed, and in each two places, and in all, since some must agree. */
  void vary(List<String> seed) {
    for (String column : COLUMNS) {
      accepts(Collections.nCopies(seed.size(), column));
      for (int i = 0; i < seed.size(); i++) {
        for (int j = i; j < (seed.size() > 3 ? i + 1 : seed.size()); j++) {
          List<String> call = new ArrayList<>(seed);
          call.set(i, column);
          call.set(j, column);
          accepts(call);
        }
      }
    }
  }

  static String letters(java.util.function.Predicate<String> wanted) {
    String found = COLUMNS.stream().filter(wanted).map(column -> "" + LETTERS.charAt(COLUMNS.indexOf(column))).collect(Collectors.joining());
    return found.isEmpty() ? "-" : found.equals(LETTERS) ? "*" : found;
  }

  /** The signature for some number of arguments, or null if no such call is accepted. */
  String signature(int count) {
    if (!analyse(Collections.nCopies(count, "c5")) && (failure.startsWith("WRONG_NUM_ARGS") || failure.startsWith("REQUIRED_PARAMETER"))) return null;
    seeds(count).forEach(this::vary);
    StringBuilder pairs = new StringBuilder();
    if (count == 1) COLUMNS.forEach(column -> accepts(List.of(column)));
    if (count == 2) {
      Map<String, List<String>> firsts = new LinkedHashMap<>();
      COLUMNS.forEach(first -> firsts.computeIfAbsent(letters(second -> accepts(List.of(first, second))), key -> new ArrayList<>()).add(first));
      firsts.remove("-");
      firsts.forEach((seconds, all) -> pairs.append(" ").append(letters(all::contains)).append(":").append(seconds));
    }
    List<List<String>> accepted = tried.keySet().stream().filter(call -> call.size() == count && tried.get(call)).toList();
    String places = IntStream.range(0, count).mapToObj(i -> letters(column -> accepted.stream().anyMatch(call -> call.get(i).equals(column)))).collect(Collectors.joining(","));
    return accepted.isEmpty() ? null : places + pairs;
  }

  static Stream<String> record(SparkSession root, boolean ansi) {
    SparkSession spark = root.newSession();
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    String fields = IntStream.range(0, TYPES.length).mapToObj(i -> COLUMNS.get(i) + " " + TYPES[i]).collect(Collectors.joining(", "));
    spark.createDataFrame(List.<Row>of(), org.apache.spark.sql.types.StructType.fromDDL(fields)).createOrReplaceTempView("t");
    Map<String, List<String>> names = new TreeMap<>();
    for (Row row : spark.sql("SHOW FUNCTIONS").collectAsList()) {
      Signatures function = new Signatures(spark, row.getString(0));
      for (int count = 1; count <= MOST_ARGUMENTS && row.getString(0).matches("[a-z]\\w*|[&|^~]"); count++) {
        Optional.ofNullable(function.signature(count)).ifPresent(found -> names.computeIfAbsent(found, key -> new ArrayList<>()).add(function.name));
      }
    }
    return names.entrySet().stream().map(entry -> (ansi ? "ansi" : "legacy") + "\t" + entry.getKey() + "\t" + String.join(" ", entry.getValue()));
  }

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().master("local[1]").config("spark.ui.enabled", "false").getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    System.out.println("# Recorded on Spark " + spark.version() + " by `make signatures`.");
    Stream.of(true, false).parallel().map(ansi -> record(spark, ansi).toList()).toList().forEach(lines -> lines.forEach(System.out::println));
    spark.stop();
  }
}
