<container>
  <property name="label" value="fault"/>

  <stream id="readings" class="stream.io.CsvStream" url="file:data/readings.csv"/>

  <process id="clean" input="readings" output="running">
    <Skip condition="%{data.rpm} == 0"/>
    <MinusDouble a="gearbox_temp" b="air_temp" key="heat"/>
    <RemoveKeys keys="turbine,*_temp"/>
  </process>

  <process id="learn" input="running">
    <stream.learner.Prediction learner="wear"/>
    <stream.learner.NaiveBayes id="wear" label="${label}"/>
    <stream.learner.evaluation.PredictionError label="${label}"/>
    <stream.io.CsvWriter url="file:out/errors.csv" keys="@*,!@stream"/>
  </process>

  <process id="log" input="readings">
    <stream.io.CsvWriter url="file:out/weather.csv" keys="turbine,wind,air_temp"/>
  </process>
</container>
