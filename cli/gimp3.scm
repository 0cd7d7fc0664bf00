; GIMP 3's way of doing what common.scm needs.

(define base-type (lambda (image) (car (gimp-image-get-base-type image))))
(define list-images gimp-get-images)

(define (new-layer image)
  (car (gimp-layer-new image "" 64 64 RGB-IMAGE 100 LAYER-MODE-NORMAL)))

(define (load-image path)
  (car (gimp-file-load RUN-NONINTERACTIVE path)))

; Left to a tag, the orientation would be lost on the way into a TIFF file.
(define (turn-upright image)
  (gimp-image-policy-rotate image FALSE))

(define (save-image image path format quality)
  (define (save procedure . options)
    (eval `(,procedure #:run-mode RUN-NONINTERACTIVE #:image ,image #:file ,path
                       #:include-exif TRUE #:include-xmp TRUE ,@options)))
  (define (save-all procedure . options)
    (apply save procedure
           (append options '(#:include-iptc TRUE #:include-color-profile TRUE
                             #:include-thumbnail FALSE))))
  (case format
    ((png) (save-all 'file-png-export '#:compression 6 '#:bkgd FALSE '#:save-transparent TRUE
                     '#:include-comment TRUE))
    ((jpeg) (save-all 'file-jpeg-export '#:quality (/ quality 100.0) '#:progressive FALSE
                      '#:include-comment TRUE))
    ((tiff) (save-all 'file-tiff-export '#:compression "adobe_deflate" '#:include-comment TRUE))
    ((webp) (save-all 'file-webp-export '#:quality quality
                      '#:lossless (if (= quality 100) TRUE FALSE)))
    ((heif) (save 'file-heif-export '#:quality quality))
    ((avif) (save 'file-heif-av1-export '#:quality quality))
    (else (gimp-file-save RUN-NONINTERACTIVE image path -1))))

(define (check-operation name)
  (let* ((image (car (gimp-image-new 64 64 RGB)))
         (layer (new-layer image)))
    (gimp-image-insert-layer image layer 0 0)
    (if (try (lambda () (gimp-drawable-filter-delete (car (gimp-drawable-filter-new layer name "")))))
        (tell "no-operation" name))
    (gimp-image-delete image)))
