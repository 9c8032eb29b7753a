import static checks.Checks.*;

import com.google.common.base.*;
import com.google.common.collect.*;
import java.util.*;
import lombok.*;
import org.apache.commons.lang3.*;
import org.springframework.beans.factory.annotation.Value;

public class Open {
    @Data @Builder @AllArgsConstructor @NoArgsConstructor
    static class Spec { private String label; private boolean scaled; }

    static class Service {
        @Value("${model.label}") String label;
        @Value("${model.path}") String path;
        @Value("${model.absent:fallback}") String absent;
        @Value("${model.unset}") String unset;
        @Value("#{'${model.features}'.split(',')}") List<String> features;
    }

    public static void main(String[] args) throws Exception {
        List<String> some = new ArrayList<>(Outside.names());
        some.add("a");
        is("[a_x, ...]", some.stream().map(s -> s + "_x").toArray());
        is("? ? true ?", some.size() + " " + some.get(0) + " " + some.contains("a") + " " + some.contains("b"));
        is("[...]", some.subList(0, 1));
        is("a,?", String.join(",", some));
        is("[...]", Stream.of("a", "b").filter(Outside::test).toList());
        is("[...]", Stream.of("a", "b").sorted(Outside::order).toList());

        List<String> shuffled = Lists.newArrayList("a", "b"), odd = Lists.newArrayList("a"), out = new ArrayList<>();
        Collections.shuffle(shuffled);
        odd.frobnicate();
        Outside.fill(out);
        is("[[...], [...], [...]]", List.of(shuffled, odd, out));
        Map<String, String> map = new HashMap<>(Map.of("a", "b"));
        map.keySet().removeIf(Outside::test);
        is("[...]", map);

        List<String> optional = new ArrayList<>(List.of("a"));
        if (Outside.flag()) optional.add("b");
        is("[a, b] | [a]", optional);
        is("in.csv", args.length > 0 ? args[0] : "in.csv");
        is("dev dev dev", System.getProperty("stage", "dev") + " " + System.getenv().getOrDefault("STAGE", "dev") + " "
            + Optional.ofNullable(System.getenv("STAGE")).orElse("dev"));
        is("?/a", System.getenv("HOME") + "/a");

        is("a;b", Joiner.on(";").join(Splitter.on(',').trimResults().omitEmptyStrings().split(" a,,b")));
        is("[a, b, c]", ImmutableList.<String>builder().add("a").addAll(Arrays.asList(ArrayUtils.addAll(new String[] {"b"}, "c"))).build());
        is("y true", Spec.builder().label("y").build().getLabel() + " " + new Spec("z", true).isScaled());

        Properties properties = new Properties();
        properties.load(Open.class.getClassLoader().getResourceAsStream("application.properties"));
        is("churned none", properties.getProperty("model.label") + " " + properties.getProperty("other", "none"));
        isAt("tenure", properties.getProperty("model.features").split(",")[1]);
        is("resources/query.sql", Open.class.getResource("/query.sql").getPath());
        isAt("tenure", new String(Files.readAllBytes(Paths.get("resources", "query.sql")), "UTF-8"));
        Service service = new Service();
        is("churned models/churned fallback ?", service.label + " " + service.path + " " + service.absent + " " + service.unset);
        is("[age, tenure]", service.features);
    }
}
