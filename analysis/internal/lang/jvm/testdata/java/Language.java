import static checks.Checks.is;

import java.util.*;
import java.util.function.*;
import shop.Columns;
import shop.Columns.Field;

public class Language {
    interface Named { default String label() { return "<" + name() + ">"; } String name(); }

    static abstract class Base implements Named {
        protected final List<String> log = new ArrayList<>();
        Base() { log.add("base"); }
        Base(String first) { this(); log.add(first); }
        String kind() { return "base"; }
    }

    static class Child extends Base {
        { log.add("block"); }
        private final String name;
        Child(String name) { this.name = name; log.add("child"); }
        public String name() { return name; }
        @Override String kind() { return super.kind() + "/child"; }
    }

    static class Heir extends Base {
        private String late = String.join("+", log);
        Heir() { super("given"); }
        public String name() { return late; }
    }

    record Point(int x, String tag) {
        Point(String tag) { this(0, tag); }
        String both() { return tag + x; }
    }

    class Inner { String get() { return Language.this.prefix + prefix; } }

    private final String prefix = "p";
    private static int counter;
    private static List<String> cache;

    static List<String> cached() {
        if (cache == null) cache = List.of("c");
        return cache;
    }

    static String pick(int a) { return "int"; }
    static String pick(String a) { return "text"; }
    static String pick(String a, String... more) { return a + more.length; }

    static String fall(int n) {
        String out = "";
        switch (n) {
            default: out += "d";
            case 1: out += "a";
            case 2: case 3: out += "b"; break;
            case 4: out += "c";
        }
        return out;
    }

    public static void main(String[] args) throws Exception {
        is("[base, block, child]", new Child("n").log);
        is("<n>base/child", new Child("n").label() + new Child("n").kind());
        is("base+given", new Heir().name());
        is("pp", new Language().new Inner().get());
        is("t0", new Point("t").both());
        is("true", new Point(1, "a").equals(new Point(1, "a")) && new Point(1, "a").x() == 1);
        is("int text a2", pick(1) + " " + pick("a") + " " + pick("a", new String[] {"b", "c"}));
        is("ab b c dab", fall(1) + " " + fall(3) + " " + fall(4) + " " + fall(9));
        is("[c]", cached());
        counter++;
        is("1", counter);

        is("id_ix", Columns.ID + Columns.SUFFIX);
        is("[age, yearly income]", Arrays.stream(Field.values()).map(Field::column).toArray(String[]::new));
        is("INCOME 1 AGE", Field.valueOf("INCOME").name() + " " + Field.INCOME.ordinal() + " " + Field.AGE);
        is("age!", Field.of("age").shout());
        is("2", switch (Field.INCOME) { case AGE -> 1; case INCOME -> { for (;;) { yield 2; } } });

        StringBuilder path = new StringBuilder();
        outer:
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++) {
                if (j == 2) continue outer;
                if (i == 2) break outer;
                path.append(i).append(j).append(',');
            }
        }
        path.setLength(path.length() - 1);
        is("00,01,10,11", path.toString());

        String[] slots = new String[3];
        int next = 0;
        do { slots[next++] = "s" + next; } while (next < 2);
        is("[s1, s2, null]", slots);
        int[][] grid = new int[2][2];
        grid[0][1] += 5;
        is("[[0, 5], [0, 0]]", grid);
        for (char c = 'a'; c <= 'b'; c++) slots[2] = "" + c + (char) (c + 1);
        is("bc", slots[2]);
        is("3.5 3", (double) 7 / 2 + " " + (int) 3.9);

        Object boxed = new Point(2, "b");
        if (boxed instanceof Point p && p.x() > 1) is("b", p.tag());
        Function<String, String> twice = s -> s + s;
        Supplier<List<String>> fresh = ArrayList::new;
        is("AA []", twice.andThen(String::toUpperCase).apply("a") + " [" + String.join("", fresh.get()) + "]");
        is("<anonymous>", new Named() { public String name() { return "anonymous"; } }.label());
        is("[a, b]", new ArrayList<String>() {{ add("a"); this.add("b"); }});
        is("select a,\n  b from t\n", """
            select a,
              b \
            from t
            """);
        is("é\t\"A", "\u00e9\t\"\101");
    }
}
