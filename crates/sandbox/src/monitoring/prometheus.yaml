global:
  scrape_interval: 5s
scrape_configs:
  - job_name: cadvisor
    scheme: https
    authorization: {credentials: "$TOKEN"}
    tls_config: {ca_file: ca.crt}
    kubernetes_sd_configs:
      - {role: node, kubeconfig_file: kubeconfig}
    relabel_configs:
      - {target_label: __address__, replacement: "127.0.0.1:$PORT"}
      - {target_label: node, source_labels: [__meta_kubernetes_node_name]}
      - {target_label: __metrics_path__, source_labels: [node], replacement: /api/v1/nodes/$1/proxy/metrics/cadvisor}
  # Many clusters scrape this too. Its series have cAdvisor's names, so a careless query counts twice.
  - job_name: resource
    scheme: https
    authorization: {credentials: "$TOKEN"}
    tls_config: {ca_file: ca.crt}
    kubernetes_sd_configs:
      - {role: node, kubeconfig_file: kubeconfig}
    relabel_configs:
      - {target_label: __address__, replacement: "127.0.0.1:$PORT"}
      - {target_label: node, source_labels: [__meta_kubernetes_node_name]}
      - {action: keep, source_labels: [node], regex: real-.*}
      - {target_label: __metrics_path__, source_labels: [node], replacement: /api/v1/nodes/$1/proxy/metrics/resource}
  # The API server has tens of thousands of series, so it is scraped less often, and only two metrics are kept.
  - job_name: apiserver
    scrape_interval: 20s
    scheme: https
    authorization: {credentials: "$TOKEN"}
    tls_config: {ca_file: ca.crt}
    static_configs:
      - targets: ["127.0.0.1:$PORT"]
    metric_relabel_configs:
      - {action: keep, source_labels: [__name__], regex: apiserver_request_total|apiserver_request_duration_seconds_bucket}
