global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files: [kappawatch-rules.yml]

alerting:
  alertmanagers:
    - static_configs: [{targets: ["127.0.0.1:9093"]}]

scrape_configs:
  - job_name: kappawatch
    authorization: {credentials_file: kappawatch-token}
    # With "true", alerts name their raters. Prometheus then keeps those names, even after a rater is erased.
    params: {names: ["false"]}
    static_configs: [{targets: ["127.0.0.1:8000"]}]
