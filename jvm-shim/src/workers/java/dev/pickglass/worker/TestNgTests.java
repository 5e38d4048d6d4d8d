package dev.pickglass.worker;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.testng.IConfigurationListener;
import org.testng.ITestListener;
import org.testng.ITestResult;
import org.testng.TestNG;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs tests with TestNG, by their names: {@code class.method}. */
final class TestNgTests implements ITestListener, IConfigurationListener {
  private final Results results;

  private TestNgTests(Results results) {
    this.results = results;
  }

  static void run(Set<String> tests, Results results) {
    Map<String, XmlClass> classes = new LinkedHashMap<>();
    for (String test : tests) {
      int dot = test.lastIndexOf('.');
      XmlClass owner = classes.computeIfAbsent(test.substring(0, dot), XmlClass::new);
      owner.getIncludedMethods().add(new XmlInclude(test.substring(dot + 1)));
    }
    XmlSuite suite = new XmlSuite();
    new XmlTest(suite).setXmlClasses(new ArrayList<>(classes.values()));
    TestNG testNg = new TestNG(false);
    testNg.setVerbose(0);
    testNg.setXmlSuites(List.of(suite));
    testNg.addListener(new TestNgTests(results));
    testNg.run();
  }

  @Override
  public void onTestStart(ITestResult result) {
    results.started(name(result));
  }

  @Override
  public void onTestSuccess(ITestResult result) {
    results.finished(name(result));
  }

  @Override
  public void onTestSkipped(ITestResult result) {
    results.finished(name(result));
  }

  @Override
  public void onTestFailure(ITestResult result) {
    results.failed(name(result), result.getThrowable());
    results.finished(name(result));
  }

  @Override
  public void onConfigurationFailure(ITestResult result) {
    results.failed(name(result), result.getThrowable());
  }

  private static String name(ITestResult result) {
    return result.getTestClass().getRealClass().getName()
        + "."
        + result.getMethod().getMethodName();
  }
}
