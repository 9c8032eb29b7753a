import static checks.Checks.*;
import static java.util.stream.Collectors.*;

import java.lang.reflect.Array;
import java.nio.file.Paths;
import java.text.MessageFormat;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

public class Library {
    @SuppressWarnings("unchecked")
    static <T> T[] join(T[] a, T[] b) {
        T[] both = (T[]) Array.newInstance(a.getClass().getComponentType(), a.length + b.length);
        System.arraycopy(a, 0, both, 0, a.length);
        System.arraycopy(b, 0, both, a.length, b.length);
        return both;
    }

    public static void main(String[] args) {
        is("a_007 1.50 b a %", String.format("%s_%03d %.2f %4$s %1$s %%", "a", 7, 1.5, "b"));
        is("it's b", MessageFormat.format("it''s {1}", "a", "b"));
        is("[a, b, , c]", "a, b,,c,,".split(",\\s*"));
        is("[a, b.c]", "a.b.c".split("\\.", 2));
        is("b_a x_y", "a-b".replaceAll("(\\w)-(\\w)", "$2_$1") + " " + " x y ".trim().replace(' ', '_'));
        is("éb 2 true", "aébc".substring(1, 3) + " " + "aébc".indexOf("b") + " " + "f12".matches("f|f\\d+"));
        Matcher digits = Pattern.compile("x(\\d)").matcher("x1 x2");
        StringJoiner found = new StringJoiner("+", "(", ")");
        while (digits.find()) found.add(digits.group(1));
        is("(1+2)", found.toString());
        is("data/in/a.csv a.csv", Paths.get("data", "in").resolve("a.csv") + " " + new java.io.File("x/a.csv").getName());

        isAt("age", String.format("select %s from t", "a" + "age".concat("b")).substring(3));
        isAt("income", String.join(",", List.of("age", "income")).split(",")[1].trim());
        isAt("tenure", """
            select age,
                   tenure
            """);

        List<String> xs = new ArrayList<>(Arrays.asList("b", "a", "c"));
        xs.add(0, "z");
        xs.remove("a");
        xs.addAll(List.of("d", "e"));
        xs.removeIf(x -> x.equals("d"));
        is("[z, b, c, e]", xs);
        Collections.sort(xs);
        is("[c, e]", xs.subList(1, 3));
        for (Iterator<String> it = xs.iterator(); it.hasNext(); ) {
            if (it.next().compareTo("d") < 0) it.remove();
        }
        is("[e, z]", xs.toArray(new String[0]));
        String[] filled = new String[xs.size()];
        xs.toArray(filled);
        is("[e, z, q]", join(filled, new String[] {"q"}));
        is("[e, z, null]", Arrays.copyOf(filled, 3));

        is("[f1, f2, e]", Stream.concat(IntStream.rangeClosed(1, 2).mapToObj(i -> "f" + i), xs.stream().limit(1)).collect(toList()));
        is("{ccc,bb}", Stream.of("a", "ccc", "bb").filter(s -> s.length() > 1)
            .sorted(Comparator.comparing(String::length).reversed()).collect(joining(",", "{", "}")));
        is("[1=[A], 2=[BB, CC]]", Stream.of("a", "bb", "cc").collect(groupingBy(String::length, mapping(String::toUpperCase, toList()))));
        is("[e, e_v, z, z_v]", xs.stream().flatMap(x -> Stream.of(x, x + "_v")).toList());
        is("ez none true", xs.stream().reduce(String::concat).get() + " "
            + xs.stream().filter(String::isEmpty).findFirst().orElse("none") + " " + xs.stream().anyMatch("z"::equals));

        Map<String, List<String>> groups = new LinkedHashMap<>();
        groups.computeIfAbsent("k", k -> new ArrayList<>()).add("v");
        groups.put("l", List.of());
        List<String> seen = new ArrayList<>();
        for (Map.Entry<String, List<String>> entry : groups.entrySet()) seen.add(entry.getKey() + entry.getValue().size());
        groups.forEach((key, value) -> seen.add(key));
        groups.remove("l");
        is("[k1, l0, k, l]", seen);
        is("null [k]", groups.get("l") + " [" + String.join("", groups.keySet()) + "]");
        is("[1=a, 2=cc]", Stream.of("a", "b", "cc").collect(toMap(String::length, s -> s, (first, second) -> first)));
        Set<String> once = new LinkedHashSet<>(List.of("a", "a"));
        is("false true", once.add("a") + " " + once.add("b"));
        is("d", Optional.<String>ofNullable(null).map(s -> s + s).orElseGet(() -> "d"));
    }
}
